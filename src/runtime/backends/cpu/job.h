// Work that the calling thread and the workers do together.
#pragma once

#include "buffer.h"
#include "system.h"

// Items numbered from 0, handed out in pieces of 2^piece_shift.
struct job {
    // Runs items [first, last), which are whole pieces but for the job's end. `scratch` is the running thread's.
    void (*run)(struct job *job, struct buffer *scratch, int64_t first, int64_t last);
    int64_t item_count;
    atomic_bool stopped; // once set, no more items are started

    double size;          // in any measure to which the cost is roughly proportional
    uint64_t *history;    // a word, zero at first, that remembers what such jobs cost
    bool has_steady_cost; // the history can be trusted
    bool has_costly_runs; // each call of `run` takes microseconds more than its items do

    // Set by plan_job.
    int piece_shift;
    uint32_t piece_count;
    int share_count;  // how many threads it is dealt to
    int64_t expected; // nanoseconds of one thread
    uint64_t float_mode;
};

// `cores` of the `threads` can run at once. No thread starts until a job needs it.
void configure_team(int threads, int cores);
int team_cores(void);

// Cuts a job into pieces, at most `max_pieces` unless the threads need more.
void plan_job(struct job *job, uint32_t max_pieces);

// Returns when the planned job is done.
void run_job(struct job *job, struct buffer *scratch);
