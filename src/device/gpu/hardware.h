// What each GPU target's device library defines.
#pragma once

#include <stdbool.h>

#include "device/gpu/plan.h"

// Lanes and masks here are those of a group of this many threads, which is a warp or half of one.
enum { GPU_LANES = 32 };
#define GPU_ALL_LANES UINT32_MAX

// The hardware's own numbers, which are not those that the user sees.
uint32_t hd_gpu_thread(int axis);
uint32_t hd_gpu_block(int axis);
uint32_t hd_gpu_block_extent(int axis);
uint32_t hd_gpu_grid_extent(int axis);
uint32_t hd_gpu_lane(void);
uint32_t hd_gpu_warp_size(void);

// Each waits for the lanes of `mask` that have not exited, which must all make the same call with the same mask.
uint32_t hd_gpu_ballot(uint32_t mask, bool vote);
// As the public shuffles, with `n` below GPU_LANES.
uint32_t hd_gpu_shuffle(uint32_t mask, uint32_t value, enum gpu_shuffle kind, uint32_t n, uint32_t width);
void hd_gpu_warp_sync(uint32_t mask);

// Waits for the threads of the block that have not exited. A uniform barrier is one that none of them can pass by.
void hd_gpu_barrier(bool is_uniform);
_Noreturn void hd_gpu_exit(void);

// From shared.c. Static shared memory: a counter, and GPU_SHARED_RESULT_BYTES for each warp.
uint32_t *hd_gpu_shared_counter(void);
void *hd_gpu_shared_results(void);
