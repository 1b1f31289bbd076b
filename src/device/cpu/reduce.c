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
    for (uint64_t lane = 0; lane < plan->width; lane++) plan->initialise(arguments, cpu_partial(plan, partials, lane));
}

// The order is part of a floating-point result: the upper half goes onto the lower half, again and again, with the
// count rounded up to a power of two.
int hd_cpu_fold(const struct cpu_plan *plan, const void *arguments, void *partials, uint64_t count,
                struct hd_failure *failure) {
    for (uint64_t half = (UINT64_C(1) << (63 - __builtin_clzll(2 * count - 1))) / 2; half; count = half, half /= 2)
        for (uint64_t k = 0; k < count - half; k++)
            if (plan->combine_one(1, NULL, arguments, cpu_partial(plan, partials, k),
                                  cpu_partial(plan, partials, k + half), failure))
                return CPU_FAILED;
    return CPU_FINISHED;
}
