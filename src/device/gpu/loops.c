// The entry points of hd_for.
#include <stddef.h>

#include "device/gpu/indices.h"
#include "device/gpu/reduce.h"

// From the indices that are set, with counters `gap` apart.
static void run_batch(void *partial, uint64_t gap) {
    uint64_t axis = gpu_batch_axis(hd_gpu_plan()->dimensions, hd_gpu_plan()->reduces);
    hd_gpu_run_batch(hd_gpu_arguments(), partial, hd_gpu_indices(), (int64_t)(gap * step_of(axis)));
}

static uint32_t counter_along(int axis) { return hd_gpu_block(axis) * hd_gpu_block_extent(axis) + hd_gpu_thread(axis); }

static void iterate_if_within(uint64_t axis, uint32_t counter, uint32_t count) {
    if (counter >= count) return;
    set_index(axis, counter);
    hd_gpu_run(hd_gpu_arguments(), NULL, hd_gpu_indices());
}

// A target may have its own.
__attribute__((weak)) void hd_gpu_iteration_entry(void) {
    const struct hd_gpu_call *call = hd_gpu_call();
    uint64_t dimensions = hd_gpu_plan()->dimensions, axis = gpu_batch_axis(dimensions, false);
    bool is_nest = dimensions > 1;
    uint32_t batch = (uint32_t)hd_gpu_plan()->batch;
    uint32_t x =
        hd_gpu_block(0) * hd_gpu_block_extent(0) * (is_nest ? 1 : batch) + hd_gpu_thread(0) + (uint32_t)call->first[0];
    uint32_t z = counter_along(2);
    if ((is_nest && x >= (uint32_t)call->count[0]) | (dimensions > 2 && z >= (uint32_t)call->count[2])) return;
    if (is_nest) set_index(dimensions - 1, x);
    if (dimensions == 3) set_index(0, z);
    if (dimensions > 3) set_outer_indices(dimensions - 2, (uint64_t)call->first[2] + z);

    uint32_t first = is_nest ? counter_along(1) * batch : x, count = (uint32_t)call->count[is_nest];
    uint32_t gap = is_nest ? 1 : HD_GPU_FOR_THREADS;
    if (batch > 1 && first < count && first + (batch - 1) * gap < count) {
        set_index(axis, first);
        run_batch(NULL, gap);
        return;
    }
#pragma clang loop unroll(disable)
    for (uint32_t k = 0; k < batch; k++) iterate_if_within(axis, first + k * gap, count);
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
    uint64_t batch = hd_gpu_plan()->batch, k = 0;
#pragma clang loop unroll(disable)
    for (; batch > 1 && k + batch <= count; k += batch) {
        set_index(hd_gpu_plan()->dimensions - 1, start + k * HD_GPU_STRIP);
        run_batch(hd_gpu_partial(), HD_GPU_STRIP);
    }
    if (batch == 1 && hd_gpu_plan()->is_short) { // NOLINT(bugprone-branch-clone): the pragmas differ
#pragma clang loop unroll_count(8)
        for (; k < count; k++) iterate(start + k * HD_GPU_STRIP);
    } else {
#pragma clang loop unroll(disable)
        for (; k < count; k++) iterate(start + k * HD_GPU_STRIP);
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

// A target may have its own.
__attribute__((weak)) void hd_gpu_tile_entry(void) {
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
