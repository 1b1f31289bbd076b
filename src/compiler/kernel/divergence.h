// Finds the branches at which the threads of a warp, or of a block, may part.
#pragma once

#include "kernel/kernel.h"
#include "kernel/regions.h"

enum scope { SCOPE_WARP, SCOPE_WIDE_WARP, SCOPE_BLOCK };
enum { SCOPE_LANES = 32 }; // of SCOPE_WARP; a wide one has twice as many

// Takes a thread's function, or an entry point with a GPU's calling convention, after prepare_control_flow. Gives its
// regions, with the divergence recorded.
Regions *find_divergence(LLVMValueRef thread, const struct kernel *kernel, enum scope scope);
