// A launch as a job.
#pragma once

#include "callers.h"
#include "job.h"
#include "race.h"

struct kernel_job {
    struct job job;
    const struct launch *launch;
    const struct hd_cpu_code *code;
    const struct hd_cpu_copy *copy;
    int64_t unit_count;
    int64_t row_length, row_units; // of an hd_for
    uint64_t cache_share;
    struct problem *problem; // filled in by the thread that stops the job

    // A thread's scratch holds the three parts of hd_cpu_scratch, then any results that it is folding.
    size_t frames_offset, partials_offset, folding_offset, scratch_bytes;

    int tile_shift; // of a reduction, whose items are tiles
    char *results;  // of a reduction, one for each piece

    atomic_bool runs_scalar;
    const struct buffer *judge; // the scratch of the thread that may take samples for the race
    bool is_racing;             // this and the race are that thread's
    struct race race;
};

// Each of these gives false if it, or another thread, has stopped the job.
bool reserve_for_kernel(struct kernel_job *job, struct buffer *buffer, size_t bytes);
// `scratch` holds scratch_bytes.
bool run_units(struct kernel_job *job, const struct buffer *scratch, int64_t first, int64_t last, void *result);
bool combine_results(struct kernel_job *job, void *into, const void *from);

// Runs a kernel that has HD_KERNEL_REDUCES.
void run_reduction(struct kernel_job *job, struct caller *caller);

// Runs a launch with the best copy up to `isa`.
bool run_kernel(struct stream *stream, const struct launch *launch, enum hd_cpu_isa isa, struct problem *problem);
