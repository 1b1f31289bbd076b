// Runs an hd_for: row by row, and a vector of consecutive innermost indices at a time.
#include <heddle/impl/primitives.h>

#include "device/cpu/thread.h"

static uint64_t row_length(const struct cpu_plan *plan, const struct hd_cpu_space *space) {
    return (uint64_t)(plan->extent ? plan->extent : space->extent[plan->dimensions - 1]);
}

static uint64_t strips_in_row(const struct cpu_plan *plan, const struct hd_cpu_space *space) {
    return (row_length(plan, space) - 1) / plan->width + 1;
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

static bool folds_in_registers(const struct cpu_plan *plan) {
    return plan->word_bytes && cpu_partial_count(plan) == plan->width;
}

static void shuffle_partial(const struct cpu_plan *plan, void *to, const void *from, uint32_t lane) {
    for (uint64_t k = 0; k < plan->result_bytes / plan->word_bytes; k++) {
        if (plan->word_bytes == 4) ((uint32_t *)to)[k] = hd_impl_shuffle32(((const uint32_t *)from)[k], lane);
        else ((uint64_t *)to)[k] = hd_impl_shuffle64(((const uint64_t *)from)[k], lane);
    }
}

// Lane 0 follows the order of hd_cpu_fold.
static void fold_lanes(const struct cpu_plan *plan, const void *arguments, void *partial, void *result) {
    _Alignas(CPU_SMALL_PARTIAL) char other[CPU_SMALL_PARTIAL];
#pragma clang loop unroll(full)
    for (uint32_t step = (uint32_t)__builtin_ctzll(plan->width); step; step--) {
        shuffle_partial(plan, other, partial, (uint32_t)hd_cpu_lane() ^ 1u << (step - 1));
        plan->combine(arguments, partial, other);
    }
    shuffle_partial(plan, result, partial, 0);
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
    if (folds_in_registers(plan) && (plan->dimensions == 1 || position->is_first)) plan->initialise(arguments, partial);
    else if (is_small) __builtin_memcpy(small, kept, plan->result_bytes);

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
    if (folds_in_registers(plan) && (plan->dimensions == 1 || position->is_last))
        fold_lanes(plan, arguments, partial, partials);
    else if (is_small) __builtin_memcpy(kept, small, plan->result_bytes);
}

static int64_t index_at(const struct hd_cpu_space *space, uint64_t axis, uint64_t counter) {
    return (int64_t)((uint64_t)space->lower[axis] + counter * (uint64_t)space->step[axis]);
}

// Runs rows while only the index next to the innermost changes, so that the others' part of an address is worked out
// once.
static int run_plane(const struct cpu_plan *plan, const void *arguments, const struct hd_cpu_space *space,
                     const struct hd_cpu_scratch *scratch, struct cpu_position *position, uint64_t row, uint64_t strips,
                     bool is_last, struct hd_failure *failure) {
    uint64_t inner = plan->dimensions - 1, per_row = strips_in_row(plan, space), end = position->first_strip + strips;
    for (;; end -= per_row, position->first_strip = 0) {
        if (inner) position->index[inner - 1] = index_at(space, inner - 1, row++);
        position->last_strip = inner && end > per_row ? per_row : end;
        position->is_last = is_last && end <= per_row;
        if (plan->vectors(1, scratch->frames, arguments, space, position, scratch->shared, scratch->partials, failure))
            return CPU_FAILED;
        position->is_first = false;
        if (!inner || end <= per_row) return CPU_FINISHED;
    }
}

int hd_cpu_run_strips(const struct cpu_plan *plan, const void *arguments, const struct hd_cpu_space *restrict space,
                      int64_t first, int64_t last, const struct hd_cpu_scratch *restrict scratch, void *result,
                      struct hd_failure *failure) {
    uint64_t inner = plan->dimensions - 1, left = (uint64_t)(last - first), per_row = strips_in_row(plan, space);
    uint64_t row = inner ? (uint64_t)first / per_row : 0, counters[HD_MAX_DIMENSIONS];
    struct cpu_position position = {.first_strip = (uint64_t)first - row * per_row, .is_first = true};
    for (uint64_t axis = inner; axis--; row /= (uint64_t)space->extent[axis])
        counters[axis] = axis ? row % (uint64_t)space->extent[axis] : row;
    void *partials = scratch->partials;
    if (plan->result_bytes && !folds_in_registers(plan)) hd_cpu_initialise_partials(plan, arguments, partials);

    for (row = inner ? counters[inner - 1] : 0;; row = position.first_strip = 0) {
        for (uint64_t axis = 0; axis + 1 < inner; axis++) position.index[axis] = index_at(space, axis, counters[axis]);
        uint64_t count = inner < 2 ? left : ((uint64_t)space->extent[inner - 1] - row) * per_row - position.first_strip;
        if (count > left) count = left;
        if (run_plane(plan, arguments, space, scratch, &position, row, count, count == left, failure))
            return CPU_FAILED;
        left -= count;
        if (inner < 2 || !left) break;
        bool carry = true;
        for (uint64_t axis = inner - 1; axis--;) {
            counters[axis] += carry;
            carry = counters[axis] == (uint64_t)space->extent[axis];
            if (carry) counters[axis] = 0;
        }
    }

    if (!plan->result_bytes) return CPU_FINISHED;
    if (!folds_in_registers(plan) && hd_cpu_fold(plan, arguments, partials, cpu_partial_count(plan), failure))
        return CPU_FAILED;
    __builtin_memcpy(result, partials, cpu_result_bytes(plan, arguments));
    return CPU_FINISHED;
}
