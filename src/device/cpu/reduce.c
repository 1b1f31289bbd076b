// Combining the partial results of a vector's lanes or a block's threads.
#include <stddef.h>

#include "device/cpu/thread.h"

void hd_cpu_combine_thread(const struct cpu_plan *plan, int64_t vector, void *frame, const void *arguments, void *into,
                           const void *from, struct hd_failure *failure) {
    struct cpu_thread self = {.warp_size = (uint32_t)plan->warp_size, .failure = failure};
    hd_cpu_bind(&self);
    plan->combine(arguments, into, from);
}

int hd_cpu_combine(const struct cpu_plan *plan, const void *arguments, void *into, const void *from,
                   struct hd_failure *failure) {
    return plan->combine_one(1, NULL, arguments, into, from, failure);
}

void hd_cpu_initialise_partials(const struct cpu_plan *plan, const void *arguments, void *partials) {
    for (uint64_t lane = 0; lane < cpu_partial_count(plan); lane++)
        plan->initialise(arguments, cpu_partial(plan, arguments, partials, lane));
}

static int combine_slots(const struct cpu_plan *plan, const void *arguments, void *partials, uint64_t into,
                         uint64_t from, struct hd_failure *failure) {
    return plan->combine_one(1, NULL, arguments, cpu_partial(plan, arguments, partials, into),
                             cpu_partial(plan, arguments, partials, from), failure);
}

// The order is part of a floating-point result. In each group, the upper half goes onto the lower half, again and
// again. Then neighbouring groups are combined in pairs.
int hd_cpu_fold(const struct cpu_plan *plan, const void *arguments, void *partials, uint64_t count,
                struct hd_failure *failure) {
    for (uint64_t first = 0; first < count; first += HD_FOLD_GROUP) {
        uint64_t left = count - first < HD_FOLD_GROUP ? count - first : HD_FOLD_GROUP;
        for (uint64_t half = (UINT64_C(1) << (63 - __builtin_clzll(2 * left - 1))) / 2; half; left = half, half /= 2)
            for (uint64_t k = first; k < first + left - half; k++)
                if (combine_slots(plan, arguments, partials, k, k + half, failure)) return CPU_FAILED;
    }
    for (uint64_t gap = HD_FOLD_GROUP; gap < count; gap *= 2)
        for (uint64_t k = 0; k + gap < count; k += 2 * gap)
            if (combine_slots(plan, arguments, partials, k, k + gap, failure)) return CPU_FAILED;
    return CPU_FINISHED;
}
