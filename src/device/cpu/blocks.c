// Runs an hd_launch or hd_eval: block by block, each as a sequence of vectors.
#include <stddef.h>

#include "device/cpu/thread.h"

// The masks change no value. They tell the compiler that indices are small, and how a row is aligned.
#define SMALL_INDEX ((INT64_C(1) << 62) - 1)
#define SMALL_EXTENT (2 * HD_MAX_BLOCK_THREADS - 1)

static uint32_t block_extent(const struct cpu_plan *plan, const struct hd_cpu_space *space, int axis) {
    if (plan->block[axis]) return (uint32_t)plan->block[axis];
    uint64_t multiple = axis == 0 && plan->group ? plan->group : 1;
    return (uint32_t)((uint64_t)space->block[axis] & SMALL_EXTENT & ~(multiple - 1));
}

static uint32_t block_threads(const struct cpu_plan *plan, const struct hd_cpu_space *space) {
    return block_extent(plan, space, 0) * block_extent(plan, space, 1) * block_extent(plan, space, 2);
}

// All ones, up to the highest index in x that a block may have.
static int64_t block_index_mask(const struct cpu_plan *plan) {
    if (!plan->needs_short_grid) return SMALL_INDEX;
    return INT32_MAX >> (64 - __builtin_clzll((uint64_t)(plan->block[0] ? 2 * plan->block[0] - 1 : 2 * SMALL_EXTENT)));
}

bool hd_cpu_plan_fits(const struct cpu_plan *plan, const struct hd_cpu_space *space) {
    uint64_t threads = (uint64_t)(space->block[0] * space->block[1] * space->block[2]);
    return (!plan->needs_short_grid || space->grid[0] - 1 <= block_index_mask(plan)) &&
           (!plan->is_full || threads % plan->width == 0) &&
           (!plan->group || (uint64_t)space->block[0] % plan->group == 0);
}

// Where rows are whole groups, x rises with the lane in each group and y and z are the same across it.
static void place_thread(const struct cpu_plan *plan, struct cpu_thread *self, uint32_t vector) {
    uint32_t x = self->rank, row = 0, extent = (uint32_t)self->block_dim[0], group = (uint32_t)plan->group;
    if (!plan->is_flat && group) {
        bool is_whole = group == plan->width;
        uint32_t per_vector = (uint32_t)plan->width / group, per_row = extent / group;
        uint32_t number = vector * per_vector + (uint32_t)(is_whole ? 0 : hd_cpu_group()) % per_vector;
        x = number % per_row * group + (uint32_t)(is_whole ? hd_cpu_lane() : hd_cpu_lane_in_group()) % group;
        row = number / per_row;
    } else if (!plan->is_flat) {
        x = self->rank % extent;
        row = self->rank / extent;
    }
    self->index[3] = x;
    self->index[4] = plan->block[2] == 1 ? row : row % (uint32_t)self->block_dim[1];
    self->index[5] = plan->block[2] == 1 ? 0 : row / (uint32_t)self->block_dim[1];
}

// If any order gives the same result, the threads of many blocks add to one partial result for each lane.
static bool reduces_by_lane(const struct cpu_plan *plan) {
    return !plan->order_matters && plan->result_bytes <= CPU_SMALL_PARTIAL;
}

static void run_reducing(const struct cpu_plan *plan, const void *arguments, void *partials, uint32_t rank) {
    _Alignas(CPU_SMALL_PARTIAL) char small[CPU_SMALL_PARTIAL];
    bool is_small = plan->result_bytes <= CPU_SMALL_PARTIAL;
    void *partial = is_small ? small : cpu_partial(plan, arguments, partials, rank);
    plan->initialise(arguments, partial);
    plan->thread(arguments, partial, NULL);
    if (reduces_by_lane(plan))
        plan->combine(arguments, cpu_partial(plan, arguments, partials, hd_cpu_lane() % plan->width), small);
    else if (is_small) __builtin_memcpy(cpu_partial(plan, arguments, partials, rank), small, plan->result_bytes);
}

void hd_cpu_block_thread(const struct cpu_plan *plan, int64_t vector, void *frame, const void *arguments,
                         const struct hd_cpu_space *space, const struct cpu_position *position, void *shared,
                         void *partials, struct hd_failure *failure) {
    uint32_t width = (uint32_t)plan->width, number = (uint32_t)vector % (HD_MAX_BLOCK_THREADS / width);
    const int64_t *block = position->index;
    struct cpu_thread self = {
        .index = {block[0] & block_index_mask(plan), block[1] & SMALL_INDEX, block[2] & SMALL_INDEX},
        .block_dim = {block_extent(plan, space, 0), block_extent(plan, space, 1), block_extent(plan, space, 2)},
        .grid_dim = {space->grid[0], space->grid[1], space->grid[2]},
        .rank = number * width + (uint32_t)hd_cpu_lane() % width,
        .warp_size = (uint32_t)plan->warp_size,
        .shared = shared,
        .failure = failure};
    place_thread(plan, &self, number);
    hd_cpu_bind(&self);
    if (!plan->is_full && !hd_cpu_leading(block_threads(plan, space) - number * width)) return;
    if (plan->initialise) run_reducing(plan, arguments, partials, self.rank);
    else plan->thread(arguments, partials, NULL);
}

static int refuse_barriers(const struct cpu_position *position, struct hd_failure *failure) {
    *failure = (struct hd_failure){.kind = HD_FAILURE_MESSAGE,
                                   .text = "the threads of a block wait at different barriers",
                                   .index = {position->index[0], position->index[1], position->index[2]}};
    return CPU_FAILED;
}

static int add_block(const struct cpu_plan *plan, const void *arguments, void *partials, uint64_t count, bool is_first,
                     void *result, struct hd_failure *failure) {
    if (hd_cpu_fold(plan, arguments, partials, count, failure)) return CPU_FAILED;
    if (!is_first) return plan->combine_one(1, NULL, arguments, result, partials, failure);
    __builtin_memcpy(result, partials, cpu_result_bytes(plan, arguments));
    return CPU_FINISHED;
}

int hd_cpu_run_blocks(const struct cpu_plan *plan, const void *arguments, const struct hd_cpu_space *space,
                      int64_t first, int64_t last, const struct hd_cpu_scratch *scratch, void *result,
                      struct hd_failure *failure) {
    if (plan->kind == HD_KERNEL_EVAL)
        return plan->vectors(1, scratch->frames, arguments, space, &(struct cpu_position){0}, scratch->shared, result,
                             failure);
    uint64_t threads = block_threads(plan, space), vectors = (threads + plan->width - 1) / plan->width;
    int64_t across = space->grid[0], down = space->grid[1], row = first < across ? 0 : first / across;
    struct cpu_position position = {.index = {first - row * across, row ? row % down : 0, row ? row / down : 0}};
    void *frames = scratch->frames, *shared = scratch->shared, *partials = scratch->partials;
    bool by_lane = plan->initialise && reduces_by_lane(plan), by_block = plan->initialise && !by_lane;
    if (by_lane) hd_cpu_initialise_partials(plan, arguments, partials);
    for (int64_t block = first; block < last; block++) {
        int status = plan->vectors((int64_t)vectors, frames, arguments, space, &position, shared, partials, failure);
        if (status == CPU_BARRIERS_DIFFER) return refuse_barriers(&position, failure);
        if (status || (by_block && add_block(plan, arguments, partials, threads, block == first, result, failure)))
            return CPU_FAILED;
        if (++position.index[0] < across) continue;
        position.index[0] = 0;
        if (++position.index[1] == down) position.index[1] = 0, position.index[2]++;
    }
    return by_lane ? add_block(plan, arguments, partials, plan->width, true, result, failure) : CPU_FINISHED;
}
