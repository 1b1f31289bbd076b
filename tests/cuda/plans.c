// Seeded random launches get shapes that cover them, within the hardware's limits.
#include <stdlib.h>

#include "check.h"
#include "runtime/backends/gpu/plan.h"

static const struct gpu gpu = {
    .device.properties.compute_units = 132, .max_grid = {INT32_MAX, 65535, 65535}, .max_block_z = 64};

// From 1 to 2^bits, as often small as large.
static int64_t random_extent(int bits) { return 1 + lrand48() % ((int64_t)1 << lrand48() % (bits + 1)); }

static struct plan checked_plan(const struct launch *launch) {
    struct plan plan;
    plan_launch(&gpu, launch, &plan);
    for (int axis = 0; axis < 3; axis++) {
        CHECK(plan.piece[axis] >= 1 && plan.piece[axis] <= plan.grid[axis] && plan.piece[axis] <= gpu.max_grid[axis]);
    }
    return plan;
}

// Along one axis, each piece goes on where the last one stopped, and has threads for its iterations.
static void check_pieces(const struct launch *launch, struct plan *plan, int axis) {
    int64_t first[3] = {0}, done = 0, loop = (int64_t)launch->kernel->dimensions - 1 - axis;
    for (unsigned grid[3]; first[axis] < plan->grid[axis]; first[axis] += grid[axis]) {
        plan_piece(launch, plan, first, grid);
        int64_t count = plan->call.count[axis], needed = count - (axis ? 0 : plan->call.first[0]),
                threads = (int64_t)grid[axis] * plan->block[axis];
        bool is_batched = plan->form == HD_GPU_BATCHED && axis == (launch->kernel->dimensions > 1);
        if (is_batched) threads *= (int64_t)((const struct hd_gpu_code *)launch->code)->batch;
        CHECK(count > 0 && needed <= threads && threads <= INT32_MAX);
        if (axis == 2) CHECK_EQUAL(plan->call.first[2], done);
        if (axis < 2 ? loop >= 0 : loop == 0)
            CHECK_EQUAL(plan->call.axes[loop].lower, launch->space.lower[loop] + done * launch->space.step[loop]);
        done += count;
    }
    CHECK_EQUAL(done, plan->iterations[axis]);
}

static void try_nest(bool reduces) {
    struct hd_kernel kernel = {
        .kind = HD_KERNEL_FOR, .dimensions = 1 + lrand48() % 4, .result_bytes = random_extent(16)};
    if (reduces) kernel.flags = HD_KERNEL_REDUCES | (lrand48() % 2 ? HD_KERNEL_ORDERED : 0);
    struct hd_gpu_code code = {.entries[HD_GPU_WHOLE].slots = 1, .batch = 1 << lrand48() % 3};
    struct launch launch = {.kernel = &kernel, .code = &code, .result_bytes = kernel.result_bytes, .count = 1};
    for (uint64_t k = 0; k < kernel.dimensions; k++) {
        static const int bits[] = {34, 24, 18, 12};
        launch.count *= launch.space.extent[k] = random_extent(bits[kernel.dimensions - 1]);
        launch.space.lower[k] = lrand48() % 9 - 4;
        launch.space.step[k] = 1 + lrand48() % 2;
    }
    struct plan plan = checked_plan(&launch);
    int64_t threads = plan.block[0] * plan.block[1] * plan.block[2], row = launch.space.extent[kernel.dimensions - 1];
    CHECK(threads <= HD_GPU_FOR_THREADS && plan.block[2] <= 64);
    if (reduces) {
        int64_t strips_in_block = threads / HD_GPU_STRIP << plan.call.tile_shift;
        CHECK_EQUAL(plan.call.strips, launch.count / row * ((row + 31) / 32));
        CHECK_EQUAL(plan.grid[0], ((int64_t)plan.call.strips + strips_in_block - 1) / strips_in_block);
        CHECK(plan.piece[0] == plan.grid[0] && (threads == HD_GPU_STRIP || plan.grid[0] >= 132));
        CHECK_EQUAL(plan.slot_bytes, plan.grid[0] * (threads / HD_GPU_STRIP) * kernel.result_bytes);
        return;
    }
    CHECK(plan.iterations[0] == row && row * plan.iterations[1] * plan.iterations[2] == launch.count);
    for (int axis = 0; axis < 3; axis++) check_pieces(&launch, &plan, axis);
    CHECK(threads >= 64 || threads >= launch.count);
    if (plan.form == HD_GPU_BATCHED && kernel.dimensions == 1) CHECK_EQUAL(threads, HD_GPU_FOR_THREADS);
}

static void try_grid(void) {
    struct hd_kernel kernel = {.kind = HD_KERNEL_LAUNCH, .flags = HD_KERNEL_REDUCES, .result_bytes = random_extent(16)};
    struct hd_gpu_code code = {.entries[HD_GPU_WHOLE].slots = 1, .entries[HD_GPU_PADDED].slots = HD_GPU_STRIP};
    struct launch launch = {.kernel = &kernel, .code = &code, .result_bytes = kernel.result_bytes};
    int64_t threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        launch.space.grid[axis] = random_extent(18);
        threads *= launch.space.block[axis] = random_extent(axis ? 2 : 6);
    }
    struct plan plan = checked_plan(&launch);
    CHECK(plan.block[0] == (threads + 31) / 32 * 32 && (plan.form == HD_GPU_PADDED) == (threads % 32 != 0));
    int64_t slots = plan.piece[0] * plan.piece[1] * plan.piece[2] * (threads % 32 ? plan.block[0] : threads / 32);
    CHECK(plan.slot_bytes == slots * kernel.result_bytes && plan.slot_bytes <= 64 << 20);
    for (int axis = 0; axis < 2; axis++)
        CHECK_EQUAL((threads - 1) * plan.call.reciprocal[axis] >> HD_GPU_RECIPROCAL_BITS,
                    (threads - 1) / launch.space.block[axis]);
}

int main(void) {
    for (long seed = 0; seed < 20000; seed++) {
        check_context("seed %ld", seed);
        srand48(seed);
        try_nest(false);
        try_nest(true);
        try_grid();
    }
    return verdict();
}
