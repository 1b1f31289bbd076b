// What a thread knows about itself, and the calls that the cpu target gives their meanings.
#pragma once

#include <stdbool.h>

#include "device/cpu/plan.h"

struct cpu_thread {
    int64_t index[HD_MAX_DIMENSIONS]; // as in hd_failure
    int64_t block_dim[3], grid_dim[3];
    uint32_t rank, warp_size;
    void *shared;
    struct hd_failure *failure;
};

// After inlining, hd_cpu_self gives what hd_cpu_bind was given.
void hd_cpu_bind(struct cpu_thread *self);
struct cpu_thread *hd_cpu_self(void);

// The thread's place in its vector; its group there; and its place in that group.
uint64_t hd_cpu_lane(void);
uint64_t hd_cpu_group(void);
uint64_t hd_cpu_lane_in_group(void);

// True in the first `count` lanes.
bool hd_cpu_leading(uint64_t count);

// If `failed` is true in any lane, stores that lane's other arguments as the words of `failure`, and stops.
void hd_cpu_fail_if(bool failed, struct hd_failure *failure, uint64_t kind, const char *text, const char *file,
                    uint64_t line, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);

static inline uint64_t cpu_result_bytes(const struct cpu_plan *plan, const void *arguments) {
    return plan->result_bytes == CPU_SIZED_AT_LAUNCH ? *(const uint64_t *)arguments : plan->result_bytes;
}

static inline void *cpu_partial(const struct cpu_plan *plan, const void *arguments, void *partials, uint64_t slot) {
    return (char *)partials + slot * cpu_result_bytes(plan, arguments);
}

// How many partial results a vector keeps. Scalar code has those of a whole strip if the order matters.
static inline uint64_t cpu_partial_count(const struct cpu_plan *plan) {
    return plan->kind == HD_KERNEL_FOR && plan->order_matters ? HD_FOLD_GROUP : plan->width;
}

void hd_cpu_initialise_partials(const struct cpu_plan *plan, const void *arguments, void *partials);
// Combines `count` partial results into the first.
int hd_cpu_fold(const struct cpu_plan *plan, const void *arguments, void *partials, uint64_t count,
                struct hd_failure *failure);
