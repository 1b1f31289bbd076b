// The entry point of an hd_for with a reduction. Usually each work-item is one lane of a tile. On a CPU one of them may
// run the whole block alone, which reads memory in order and leaves the driver plain loops to vectorise. Results are
// combined in the same order either way.
#include "abi/opencl.h"
#include "builtins.h"
#include "device/gpu/indices.h"
#include "device/gpu/reduce.h"

enum { MOST_TILES = HD_GPU_FOR_THREADS / HD_GPU_STRIP };

// The compiler answers these: whether the entry point has HD_OPENCL_MAY_RUN_ALONE, and if so with a new variable.
__attribute__((const)) bool hd_opencl_may_run_alone(void);
char *hd_opencl_local_results(int count);

static char *result_at(char *results, uint64_t k) { return results + k * hd_gpu_plan()->result_bytes; }

static void run_strip(uint64_t first, uint64_t count, char *partials) {
    for (uint64_t k = 0; k < count; k++) {
        set_index(hd_gpu_plan()->dimensions - 1, first + k);
        hd_gpu_run(hd_gpu_arguments(), result_at(partials, k), hd_gpu_indices());
    }
}

// Runs `lanes` lanes of a tile, from lane `first` on. That is one lane or all.
static void run_lanes(uint64_t tile, uint64_t first, uint64_t lanes, char *partials) {
    const struct hd_gpu_call *call = hd_gpu_call();
    uint64_t outer = hd_gpu_plan()->dimensions - 1, extent = (uint64_t)call->axes[outer].extent;
    uint64_t strip = tile << call->tile_shift, end = (tile + 1) << call->tile_shift;
    uint64_t per_row = (extent - 1) / HD_GPU_STRIP + 1, row = outer ? strip / per_row : 0;
    if (end > call->strips) end = call->strips;
#pragma clang loop unroll(disable)
    for (uint64_t column = (strip - row * per_row) * HD_GPU_STRIP; strip < end; row++, column = 0) {
        if (outer) set_outer_indices(outer, row);
#pragma clang loop unroll(disable)
        for (; strip < end && column < extent; strip++, column += HD_GPU_STRIP) {
            uint64_t left = extent - column;
            if (first < left) run_strip(column + first, lanes == 1 || lanes < left ? lanes : left, partials);
        }
        if (!outer) break;
    }
}

static void combine(char *results, uint64_t into, uint64_t from) {
    hd_gpu_combine(hd_gpu_arguments(), result_at(results, into), result_at(results, from));
}

static void run_block_alone(uint64_t first_tile, uint64_t count) {
    char *lanes = hd_opencl_local_results(HD_GPU_STRIP), *tiles = hd_opencl_local_results(MOST_TILES);
#pragma clang loop unroll(disable)
    for (uint64_t tile = 0; tile < count; tile++) {
#pragma clang loop unroll(disable)
        for (uint64_t k = 0; k < HD_GPU_STRIP; k++) hd_gpu_initialise(hd_gpu_arguments(), result_at(lanes, k));
        run_lanes(first_tile + tile, 0, HD_GPU_STRIP, lanes);
#pragma clang loop unroll(disable)
        for (uint64_t half = HD_GPU_STRIP / 2; half; half /= 2)
            for (uint64_t k = 0; k < half; k++) combine(lanes, k, k + half);
        hd_gpu_copy_result(result_at(tiles, tile), lanes);
    }
    for (uint64_t gap = 1; gap < count; gap *= 2)
        for (uint64_t k = 0; k + gap < count; k += 2 * gap) combine(tiles, k, k + gap);
    hd_gpu_copy_result(hd_gpu_partial(), tiles);
}

void hd_gpu_tile_entry(void) {
    const struct hd_gpu_call *call = hd_gpu_call();
    uint64_t in_block = call->block[0] / HD_GPU_STRIP, first_tile = hd_gpu_block(0) * in_block;
    uint64_t left = ((call->strips - 1) >> call->tile_shift) + 1 - first_tile,
             count = left < in_block ? left : in_block;
    bool is_alone = hd_opencl_may_run_alone() && spirv_specialisation(HD_OPENCL_RUN_ALONE, 0);
    if (is_alone) {
        run_block_alone(first_tile, count);
    } else {
        hd_gpu_initialise(hd_gpu_arguments(), hd_gpu_partial());
        run_lanes(first_tile + hd_gpu_thread(0) / HD_GPU_STRIP, hd_gpu_lane(), 1, hd_gpu_partial());
    }
    struct gpu_position position = {hd_gpu_block(0), hd_gpu_grid_extent(0)};
    hd_gpu_reduce_alone(position, is_alone ? 1 : (uint32_t)count * HD_GPU_STRIP);
}
