// `for (i = own; i < n; i += threads)` would take each warp through all of memory in turn, a few cache lines at a time.
#pragma once

#include "kernel/kernel.h"

// Takes the PART_THREAD of an hd_launch. Puts a copy before each such loop that has a barrier in it, and that runs for
// as long as every thread of the block would. The loop itself then does what is left.
void run_strided_loops_in_step(LLVMValueRef thread, const struct kernel *kernel);
