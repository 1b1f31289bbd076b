// The end of a reduction, once a thread has its partial result.
#pragma once

#include "device/gpu/entry.h"

// The thread's partial result.
void *hd_gpu_partial(void);

// A block is number `block` of `blocks`, in all pieces of the launch.
struct gpu_position {
    uint64_t block, blocks;
};

// Every thread of the block calls this. In each of the first `warps` warps, the first `lanes` lanes hold a result.
void hd_gpu_reduce_together(struct gpu_position position, uint32_t lanes, uint32_t warps);
// The block's `threads` call this as they finish, after hd_gpu_shared_counter has been set to 0 unless it folds
// in memory.
void hd_gpu_reduce_alone(struct gpu_position position, uint32_t threads);
