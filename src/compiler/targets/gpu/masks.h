// Gives each warp call the mask of the lanes that take part in it, for hardware whose lanes run independently.
//
// A mask is that of the code around it, except where lanes may have parted. There, all the lanes of the outer mask vote
// on who goes which way. A mask may still name lanes that have exited, which the hardware excuses.
#pragma once

#include "kernel/regions.h"

// Replaces the warp calls by those of device/gpu/hardware.h. `regions` has the divergence within a warp.
// With `barriers_await_exits`, lanes that have no warp call or barrier ahead of them are never kept for a vote.
void compute_masks(LLVMValueRef thread, const Regions *regions, bool barriers_await_exits);
