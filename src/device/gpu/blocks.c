// The entry point of hd_launch and hd_eval, and what their threads know. The hardware's block is one row, padded to
// whole warps.
#include <heddle/impl/primitives.h>

#include "device/gpu/reduce.h"

static uint32_t extent_of(int axis) {
    int64_t known = hd_gpu_plan()->block[axis];
    uint32_t extent = (uint32_t)(known ? (uint64_t)known : hd_gpu_call()->block[axis]);
    __builtin_assume(extent - 1 < HD_MAX_BLOCK_THREADS);
    return extent;
}

long hd_impl_block_idx(int axis) { return hd_gpu_indices()[axis]; }
long hd_impl_thread_idx(int axis) { return hd_gpu_indices()[3 + axis]; }
long hd_impl_block_dim(int axis) { return extent_of(axis); }
long hd_impl_grid_dim(int axis) { return hd_gpu_call()->count[axis]; }
int hd_impl_warp_size(void) { return (int)hd_gpu_warp_size(); }
int hd_impl_lane(void) { return (int)(hd_gpu_thread(0) % hd_gpu_warp_size()); }
int hd_impl_warp_idx(void) { return (int)(hd_gpu_thread(0) / hd_gpu_warp_size()); }

static uint32_t block_threads(void) { return extent_of(0) * extent_of(1) * extent_of(2); }

static bool threads_meet(void) { return hd_gpu_plan()->reduces && !hd_gpu_plan()->ends_alone; }

// Unless threads meet at the end, the padding has exited, and the hardware excuses it.
static uint32_t awaited_lanes(void) {
    uint32_t left = block_threads() - hd_gpu_thread(0) / GPU_LANES * GPU_LANES;
    return hd_gpu_plan()->is_padded && threads_meet() && left < GPU_LANES ? left : GPU_LANES;
}

// The mask with which the user's code starts.
uint32_t hd_gpu_warp_mask(void) { return GPU_ALL_LANES >> (GPU_LANES - awaited_lanes()); }

// Exact for dividends and divisors up to HD_MAX_BLOCK_THREADS.
static uint32_t divide_by_extent(uint32_t dividend, int axis) {
    if (hd_gpu_plan()->block[axis]) return dividend / extent_of(axis);
    return dividend * (uint32_t)hd_gpu_call()->reciprocal[axis] >> HD_GPU_RECIPROCAL_BITS;
}

static int64_t block_index(int axis) {
    int64_t first = hd_gpu_call()->first[axis];
    __builtin_assume(first >= 0);
    return first + hd_gpu_block(axis);
}

static void place_thread(void) {
    const int64_t *known = hd_gpu_plan()->block;
    uint32_t rank = hd_gpu_thread(0), row = known[1] == 1 && known[2] == 1 ? 0 : divide_by_extent(rank, 0);
    uint32_t plane = known[2] == 1 ? 0 : divide_by_extent(row, 1);
    int64_t *index = hd_gpu_indices();
    index[0] = block_index(0);
    index[1] = block_index(1);
    index[2] = block_index(2);
    index[3] = rank - row * extent_of(0);
    index[4] = row - plane * extent_of(1);
    index[5] = plane;
    if (hd_gpu_plan()->keeps_shape) index[3] = rank, index[4] = hd_gpu_thread(1), index[5] = hd_gpu_thread(2);
}

static struct gpu_position block_position(void) {
    const int64_t *grid = hd_gpu_call()->count, *at = hd_gpu_indices();

    return (struct gpu_position){(uint64_t)((at[2] * grid[1] + at[1]) * grid[0] + at[0]),
                                 (uint64_t)(grid[0] * grid[1] * grid[2])};
}

static void begin_block(void) {
    if (hd_gpu_plan()->is_padded && !threads_meet() && hd_gpu_thread(0) >= block_threads()) hd_gpu_exit();
    place_thread();
}

void hd_gpu_launch_entry(void) {
    begin_block();
    hd_gpu_run(hd_gpu_arguments(), hd_gpu_call()->result, NULL);
}

void hd_gpu_meeting_entry(void) {
    begin_block();
    hd_gpu_initialise(hd_gpu_arguments(), hd_gpu_partial());
    if (hd_gpu_lane() < awaited_lanes()) hd_gpu_run(hd_gpu_arguments(), hd_gpu_partial(), NULL);
    hd_gpu_reduce_together(block_position(), awaited_lanes(), (block_threads() + GPU_LANES - 1) / GPU_LANES);
}

void hd_gpu_alone_entry(void) {
    begin_block();
    if (!hd_gpu_plan()->folds_in_memory) {
        if (!hd_gpu_thread(0)) *hd_gpu_shared_counter() = 0;
        hd_gpu_barrier(true);
    }
    hd_gpu_initialise(hd_gpu_arguments(), hd_gpu_partial());
    hd_gpu_run(hd_gpu_arguments(), hd_gpu_partial(), NULL);
    hd_gpu_reduce_alone(block_position(), block_threads());
}
