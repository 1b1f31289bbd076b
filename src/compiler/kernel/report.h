// The part of --hd-report that is the same for every target.
#pragma once

#include "kernel/kernel.h"

void report_kernel(const struct kernel *kernel);
