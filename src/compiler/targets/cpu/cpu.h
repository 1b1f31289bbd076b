// The cpu target: threads as SIMD lanes, in a copy for each instruction set.
#pragma once

#include "targets/target.h"

extern const struct target cpu_target;
