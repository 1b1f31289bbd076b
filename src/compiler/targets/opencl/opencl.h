// The opencl target: SPIR-V, from LLVM's own back end.
#pragma once

#include "targets/target.h"

extern const struct target opencl_target;
