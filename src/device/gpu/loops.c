// The entry points of hd_for.
#include <stddef.h>

#include "device/gpu/reduce.h"

static void set_index(uint64_t axis, uint64_t counter) {
    const struct gpu_plan *plan = hd_gpu_plan();
    const struct hd_gpu_axis *loop = &hd_gpu_call()->axes[axis];
    int64_t index =
        (int64_t)((uint64_t)loop->lower + counter * (uint64_t)(plan->step[axis] ? plan->step[axis] : loop->step));
    __builtin_assume(index >= plan->least_index[axis]);
    hd_gpu_indices()[axis] = index;
}

// Sets the indices of the outermost `count` loops from their place in row-major order.
static void set_outer_indices(uint64_t count, uint64_t number) {
#pragma clang loop unroll(full)
    for (uint64_t axis = count - 1; axis; axis--) {
        uint64_t extent = (uint64_t)hd_gpu_call()->axes[axis].extent;
        set_index(axis, number % extent);
        number /= extent;
    }
    set_index(0, number);
}

static uint32_t counter_along(int axis) { return hd_gpu_block(axis) * hd_gpu_block_extent(axis) + hd_gpu_thread(axis); }

void hd_gpu_iteration_entry(void) {
    const struct hd_gpu_call *call = hd_gpu_call();
    uint64_t dimensions = hd_gpu_plan()->dimensions;
    uint32_t x = counter_along(0) + (uint32_t)call->first[0], y = counter_along(1), z = counter_along(2);
    if ((x >= (uint32_t)call->count[0]) | (dimensions > 1 && y >= (uint32_t)call->count[1]) |
        (dimensions > 2 && z >= (uint32_t)call->count[2]))
        return;
    set_index(dimensions - 1, x);
    if (dimensions > 1) set_index(dimensions - 2, y);
    if (dimensions == 3) set_index(0, z);
    if (dimensions > 3) set_outer_indices(dimensions - 2, (uint64_t)call->first[2] + z);
    hd_gpu_run(hd_gpu_arguments(), NULL, hd_gpu_indices());
}

static void iterate(uint64_t counter) {
    set_index(hd_gpu_plan()->dimensions - 1, counter);
    hd_gpu_run(hd_gpu_arguments(), hd_gpu_partial(), hd_gpu_indices());
}

// Runs this lane's index in each of some strips of one row.
static void run_strips(uint64_t first, uint64_t last) {
    uint64_t extent = (uint64_t)hd_gpu_call()->axes[hd_gpu_plan()->dimensions - 1].extent;
    uint64_t start = first * HD_GPU_STRIP + hd_gpu_lane();
    uint64_t count = last - first - ((last - 1) * HD_GPU_STRIP + hd_gpu_lane() >= extent);
    // A tile has one warp, so only loads that overlap can keep the memory busy.
    if (hd_gpu_plan()->is_short) {
#pragma clang loop unroll_count(8)
        for (uint64_t k = 0; k < count; k++) iterate(start + k * HD_GPU_STRIP);
    } else {
#pragma clang loop unroll(disable)
        for (uint64_t k = 0; k < count; k++) iterate(start + k * HD_GPU_STRIP);
    }
}

static void run_rows(uint64_t first, uint64_t count) {
    uint64_t outer = hd_gpu_plan()->dimensions - 1;
    uint64_t per_row = ((uint64_t)hd_gpu_call()->axes[outer].extent - 1) / HD_GPU_STRIP + 1, row = first / per_row;
#pragma clang loop unroll(disable)
    for (first -= row * per_row; count; first = 0, row++) {
        uint64_t here = per_row - first < count ? per_row - first : count;
        set_outer_indices(outer, row);
        run_strips(first, first + here);
        count -= here;
    }
}

void hd_gpu_tile_entry(void) {
    const struct gpu_plan *plan = hd_gpu_plan();
    const struct hd_gpu_call *call = hd_gpu_call();
    hd_gpu_initialise(hd_gpu_arguments(), hd_gpu_partial());

    uint32_t warps = hd_gpu_block_extent(0) / GPU_LANES, shift = (uint32_t)call->tile_shift;
    uint64_t first_tile = (uint64_t)hd_gpu_block(0) * warps,
             tiles_left = ((call->strips - 1) >> shift) + 1 - first_tile;
    uint64_t first = (first_tile + hd_gpu_thread(0) / GPU_LANES) << shift;
    if (first < call->strips) {
        uint64_t count = (call->strips - first) >> shift ? UINT64_C(1) << shift : call->strips - first;
        if (plan->dimensions == 1) run_strips(first, first + count);
        else run_rows(first, count);
    }
    hd_gpu_reduce_together((struct gpu_position){hd_gpu_block(0), hd_gpu_grid_extent(0)}, GPU_LANES,
                           tiles_left < warps ? (uint32_t)tiles_left : warps);
}
