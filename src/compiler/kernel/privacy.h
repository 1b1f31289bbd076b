// A variable can be private only if the host does not depend on what the kernel would have left in it.
#pragma once

#include "kernel/kernel.h"

// Reports each private variable whose value the host, or another of `kernels`, may read afterwards.
void check_private_variables(GPtrArray *kernels);
