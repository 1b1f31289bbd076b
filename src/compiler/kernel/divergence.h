// Finds the branches at which the threads of a warp, or of a block, may part.
#pragma once

#include "kernel/kernel.h"
#include "kernel/regions.h"

// A scope is a whole block, or else the size of a warp.
enum { SCOPE_BLOCK, SCOPE_WARP = 32 };

// Takes a thread's function, or an entry point with a GPU's calling convention, after prepare_control_flow. Gives its
// regions, with the divergence recorded.
Regions *find_divergence(LLVMValueRef thread, const struct kernel *kernel, unsigned scope);
