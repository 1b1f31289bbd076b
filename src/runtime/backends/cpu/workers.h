// The worker threads. They serve one caller at a time, who counts as thread 0.
#pragma once

#include <stdbool.h>

#include "system.h"

// A worker spins this long for the next job before it sleeps: ten times the 25 us that waking it took, yet too short to
// show in an idle program's CPU time.
enum { WORKER_SPIN_TIME = 300 * MICROSECOND };

// `cores` of the `threads` can run at once.
void configure_workers(int threads, int cores);

// Gives false if another caller has them. Starts the threads the first time.
bool reserve_workers(void);
void release_workers(void);

// Tells the workers that shares have been dealt. Those that sleep are left asleep unless `wake`. With one share nobody
// is told, and workers join in only if the job turns out to be long.
void call_workers(int share_count, bool wake);

// Waits until workers have run that many pieces of the job.
void await_pieces(uint32_t count, bool spin);

// Ends the threads, unless a caller has them. The next reservation starts them again.
void dismiss_workers(void);

// In the child of a fork.
void forget_workers(void);
