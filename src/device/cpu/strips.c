// Runs an hd_for: row by row, and a vector of consecutive innermost indices at a time.
#include "device/cpu/thread.h"

static uint64_t row_length(const struct cpu_plan *plan, const struct hd_cpu_space *space) {
    return (uint64_t)(plan->extent ? plan->extent : space->extent[plan->dimensions - 1]);
}

// Unsigned, because the lanes past the end of a row may overflow.
static void iterate(const struct cpu_plan *plan, const void *arguments, const struct hd_cpu_space *space,
                    struct cpu_thread *self, void *partial, uint64_t strip) {
    uint64_t inner = plan->dimensions - 1, number = strip * plan->width + hd_cpu_lane() % plan->width;
    uint64_t lower = (uint64_t)(plan->knows_lower ? plan->lower : space->lower[inner]);
    self->index[inner] = (int64_t)(lower + number * (uint64_t)(plan->step ? plan->step : space->step[inner]));
    if (cpu_partial_count(plan) > plan->width) partial = cpu_partial(plan, arguments, partial, number % HD_FOLD_GROUP);
    int64_t serial = 0;
    do {
        if (plan->serial_extent) self->index[inner + 1] = plan->serial_lower + serial * plan->serial_step;
        plan->thread(arguments, partial, self->index);
    } while (++serial < plan->serial_extent);
}

// Each lane carries its own partial result through all the strips of a call of hd_cpu_run_strips.
void hd_cpu_strip_thread(const struct cpu_plan *plan, int64_t vector, void *frame, const void *arguments,
                         const struct hd_cpu_space *space, const struct cpu_position *position, void *shared,
                         void *partials, struct hd_failure *failure) {
    struct cpu_thread self = {.warp_size = (uint32_t)plan->warp_size, .failure = failure};
    __builtin_memcpy(self.index, position->index, (plan->dimensions - 1) * sizeof(int64_t));
    hd_cpu_bind(&self);
    _Alignas(CPU_SMALL_PARTIAL) char small[CPU_SMALL_PARTIAL];
    void *kept = cpu_partial(plan, arguments, partials, hd_cpu_lane() % plan->width);
    bool is_small = plan->result_bytes <= CPU_SMALL_PARTIAL && cpu_partial_count(plan) == plan->width;
    void *partial = is_small ? small : kept;
    if (is_small) __builtin_memcpy(small, kept, plan->result_bytes);

    uint64_t extent = row_length(plan, space);
    uint64_t strip = position->first_strip, last = position->last_strip, whole = extent / plan->width;
    if (plan->is_full) {
        for (uint64_t end = last < whole ? last : whole; strip < end; strip++)
            iterate(plan, arguments, space, &self, partial, strip);
        if (last > whole && hd_cpu_leading(extent % plan->width))
            iterate(plan, arguments, space, &self, partial, whole);
    } else {
        for (; strip < last; strip++)
            if (hd_cpu_leading(extent - strip * plan->width)) iterate(plan, arguments, space, &self, partial, strip);
    }
    if (is_small) __builtin_memcpy(kept, small, plan->result_bytes);
}

int hd_cpu_run_strips(const struct cpu_plan *plan, const void *arguments, const struct hd_cpu_space *space,
                      int64_t first, int64_t last, const struct hd_cpu_scratch *scratch, void *result,
                      struct hd_failure *failure) {
    uint64_t inner = plan->dimensions - 1, left = (uint64_t)(last - first);
    uint64_t per_row = (row_length(plan, space) - 1) / plan->width + 1, row = inner ? (uint64_t)first / per_row : 0;
    uint64_t counters[HD_MAX_DIMENSIONS];
    struct cpu_position position = {.first_strip = (uint64_t)first - row * per_row};
    for (uint64_t axis = inner; axis--; row /= (uint64_t)space->extent[axis])
        counters[axis] = axis ? row % (uint64_t)space->extent[axis] : row;
    void *frames = scratch->frames, *partials = scratch->partials;
    if (plan->result_bytes) hd_cpu_initialise_partials(plan, arguments, partials);

    for (;; position.first_strip = 0) {
        for (uint64_t axis = 0; axis < inner; axis++)
            position.index[axis] =
                (int64_t)((uint64_t)space->lower[axis] + counters[axis] * (uint64_t)space->step[axis]);
        uint64_t count = inner && per_row - position.first_strip < left ? per_row - position.first_strip : left;
        position.last_strip = position.first_strip + count;
        if (plan->vectors(1, frames, arguments, space, &position, scratch->shared, partials, failure))
            return CPU_FAILED;
        left -= count;
        if (!left) break;
        bool carry = true;
        for (uint64_t axis = inner; axis--;) {
            counters[axis] += carry;
            carry = counters[axis] == (uint64_t)space->extent[axis];
            if (carry) counters[axis] = 0;
        }
    }

    if (!plan->result_bytes) return CPU_FINISHED;
    if (hd_cpu_fold(plan, arguments, partials, cpu_partial_count(plan), failure)) return CPU_FAILED;
    __builtin_memcpy(result, partials, cpu_result_bytes(plan, arguments));
    return CPU_FINISHED;
}
