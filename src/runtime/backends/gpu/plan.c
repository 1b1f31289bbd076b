#include "plan.h"

#include "../../tiles.h"

enum {
    MOST_ROW_THREADS = 128, // in a nest, so that a block covers some of the neighbouring rows
    BLOCKS_PER_MULTIPROCESSOR = 4,
    BUSY_THREADS = 1024, // of a multiprocessor
    MOST_SLOT_BYTES = 64 << 20,
};

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t divide_up(int64_t value, int64_t divisor) { return (value - 1) / divisor + 1; }
static int64_t whole_strips(int64_t threads) { return divide_up(threads, HD_GPU_STRIP) * HD_GPU_STRIP; }

static void plan_blocks(const struct launch *launch, struct plan *plan) {
    const int64_t *block = launch->space.block;
    int64_t threads = block[0] * block[1] * block[2];
    if (threads % HD_GPU_STRIP) plan->form = HD_GPU_PADDED;
    plan->block[0] = (unsigned)whole_strips(threads);
    for (int axis = 0; axis < 3; axis++) {
        plan->call.count[axis] = plan->grid[axis] = launch->space.grid[axis];
        plan->call.block[axis] = (uint64_t)block[axis];
    }
    for (int axis = 0; axis < 2; axis++)
        plan->call.reciprocal[axis] = (uint64_t)divide_up(1 << HD_GPU_RECIPROCAL_BITS, block[axis]);
}

// A row that needs several blocks is shared evenly among them.
static int64_t threads_along_row(int64_t row, bool is_only_row) {
    if (is_only_row) return whole_strips(least(row, HD_GPU_FOR_THREADS));
    return row <= MOST_ROW_THREADS ? row : whole_strips(divide_up(row, divide_up(row, MOST_ROW_THREADS)));
}

// A row that starts at index 1 would put every warp across two cache lines. Idle threads mend that if they cost no
// warp.
static int64_t choose_lead(const struct launch *launch) {
    uint64_t inner = launch->kernel->dimensions - 1;
    int64_t row = launch->space.extent[inner], lead = launch->space.lower[inner] & (HD_GPU_STRIP - 1);
    return row > MOST_ROW_THREADS && launch->space.step[inner] == 1 && lead <= (-row & (HD_GPU_STRIP - 1)) ? lead : 0;
}

// Batches must leave threads enough to fill the GPU, and a warp within one row.
static int64_t choose_batch(const struct gpu *gpu, const struct launch *launch, const int64_t count[3]) {
    int64_t batch = (int64_t)((const struct hd_gpu_code *)launch->code)->batch;
    bool fits_nest = count[0] >= HD_GPU_STRIP && count[1] >= batch * batch;
    return launch->count / batch >= BUSY_THREADS * (int64_t)gpu->device.properties.compute_units &&
                   (launch->kernel->dimensions == 1 || fits_nest)
               ? batch
               : 1;
}

static void plan_loops(const struct gpu *gpu, const struct launch *launch, struct plan *plan) {
    uint64_t dimensions = launch->kernel->dimensions;
    int64_t *count = plan->iterations, block[3] = {1, 1, 1}, batch[3] = {1, 1, 1};
    for (uint64_t k = 0; k < dimensions; k++) count[k < 2 ? k : 2] *= launch->space.extent[dimensions - 1 - k];
    batch[dimensions > 1] = choose_batch(gpu, launch, count);
    if (batch[dimensions > 1] > 1) plan->form = HD_GPU_BATCHED;
    plan->lead = choose_lead(launch);
    block[0] = threads_along_row(count[0], count[0] == launch->count);
    if (count[1] > 1) block[1] = least(count[1] / batch[1], HD_GPU_FOR_THREADS / block[0]);
    if (count[2] > 1) block[2] = least(least(count[2], gpu->max_block_z), HD_GPU_FOR_THREADS / (block[0] * block[1]));
    for (int axis = 0; axis < 3; axis++) {
        plan->block[axis] = (unsigned)block[axis];
        plan->span[axis] = block[axis] * batch[axis];
        if (count[axis] > 1) plan->grid[axis] = divide_up(count[axis], plan->span[axis]);
    }
    // A piece counts its iterations in 31 bits.
    plan->piece[0] = least(plan->piece[0], INT32_MAX / HD_GPU_FOR_THREADS / batch[0]);
}

// Blocks are as large as they can be with work for every multiprocessor.
static void plan_tiles(const struct gpu *gpu, const struct launch *launch, struct plan *plan) {
    int64_t strips = count_strips(launch, HD_GPU_STRIP);
    int shift = choose_small_tile_shift(launch, strips);
    int64_t tiles = ((strips - 1) >> shift) + 1, tiles_in_block = HD_GPU_FOR_THREADS / HD_GPU_STRIP;
    int64_t enough_blocks = BLOCKS_PER_MULTIPROCESSOR * (int64_t)gpu->device.properties.compute_units;
    while (tiles_in_block > 1 && tiles < tiles_in_block * enough_blocks) tiles_in_block /= 2;
    plan->call.strips = (uint64_t)strips;
    plan->call.tile_shift = (uint64_t)shift;
    plan->call.count[0] = plan->grid[0] = divide_up(tiles, tiles_in_block);
    plan->call.block[0] = plan->block[0] = (unsigned)(tiles_in_block * HD_GPU_STRIP);
}

// An hd_for has few enough tiles, and is never split.
static void fit_slots(const struct launch *launch, struct plan *plan) {
    const struct hd_gpu_code *code = launch->code;
    uint64_t slots = code->entries[plan->form].slots;
    plan->slot_bytes = launch->result_bytes * slots * (plan->block[0] / HD_GPU_STRIP);
    if (!plan->slot_bytes) return;
    for (int axis = 0; axis < 3; axis++) {
        int64_t room = (int64_t)(MOST_SLOT_BYTES / plan->slot_bytes);
        if (launch->kernel->kind == HD_KERNEL_LAUNCH) plan->piece[axis] = least(plan->piece[axis], room ? room : 1);
        plan->slot_bytes *= (size_t)plan->piece[axis];
    }
}

void plan_launch(const struct gpu *gpu, const struct launch *launch, struct plan *plan) {
    const struct hd_kernel *kernel = launch->kernel;
    const struct hd_cpu_space *space = &launch->space;
    bool reduces = kernel->flags & HD_KERNEL_REDUCES;
    *plan = (struct plan){.call = {.kernel = kernel, .count = {1, 1, 1}},
                          .block = {1, 1, 1},
                          .grid = {1, 1, 1},
                          .piece = {gpu->max_grid[0], gpu->max_grid[1], gpu->max_grid[2]},
                          .iterations = {1, 1, 1}};
    if (kernel->kind == HD_KERNEL_FOR) {
        for (uint64_t k = 0; k < kernel->dimensions; k++)
            plan->call.axes[k] = (struct hd_gpu_axis){space->lower[k], space->step[k], space->extent[k]};
        (reduces ? plan_tiles : plan_loops)(gpu, launch, plan);
    } else plan_blocks(launch, plan);
    for (int axis = 0; axis < 3; axis++) plan->piece[axis] = least(plan->grid[axis], plan->piece[axis]);
    if (reduces) fit_slots(launch, plan);
}

static void place_iterations(const struct launch *launch, struct plan *plan, unsigned axis, int64_t first,
                             int64_t blocks) {
    uint64_t dimensions = launch->kernel->dimensions;
    int64_t lead = axis ? 0 : plan->lead, idle = first ? 0 : lead, done = first * plan->span[axis] - (lead - idle);
    plan->call.first[axis] = axis ? done : -idle;
    plan->call.count[axis] = least(plan->iterations[axis] - done, blocks * plan->span[axis] - idle);
    if (axis >= dimensions || (axis == 2 && dimensions > 3)) return;
    uint64_t loop = dimensions - 1 - axis;
    plan->call.axes[loop].lower =
        (int64_t)((uint64_t)launch->space.lower[loop] + (uint64_t)done * (uint64_t)launch->space.step[loop]);
}

void plan_piece(const struct launch *launch, struct plan *plan, const int64_t first[3], unsigned grid[3]) {
    bool is_plain_loop = launch->kernel->kind == HD_KERNEL_FOR && !(launch->kernel->flags & HD_KERNEL_REDUCES);
    for (unsigned axis = 0; axis < 3; axis++) {
        grid[axis] = (unsigned)least(plan->grid[axis] - first[axis], plan->piece[axis]);
        if (is_plain_loop) place_iterations(launch, plan, axis, first[axis], grid[axis]);
        else plan->call.first[axis] = first[axis];
    }
}
