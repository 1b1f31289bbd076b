// Finds the branches at which the threads of a warp, or of a block, may part.
#pragma once

#include "kernel/kernel.h"
#include "kernel/regions.h"

// A block, or a warp of this many lanes. Any other warp size will do too.
enum scope { SCOPE_BLOCK, SCOPE_WARP = 32, SCOPE_WIDE_WARP = 64 };

// Takes a thread's function, or an entry point with a GPU's calling convention, after prepare_control_flow. Gives its
// regions, with the divergence recorded.
Regions *find_divergence(LLVMValueRef thread, const struct kernel *kernel, enum scope scope);
