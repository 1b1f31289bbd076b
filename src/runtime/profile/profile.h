// The profiler, as the rest of the runtime sees it. It serves HEDDLE_PROFILE and NVTX tools.
#pragma once

#include "../backend.h"

// Never changes once there is a queue. Hidden, so that testing it is one instruction and a branch.
extern __attribute__((visibility("hidden"))) bool profile_is_on;

// Reads the settings the first time, and gives the same answer ever after. `problem` may be NULL. Needs no lock held.
bool start_profile(struct problem *problem);
// Prints the summary or ends the trace. Later work is left out.
void finish_profile(void);
// Runs in the child of a fork, with LOCK_PROFILE held.
void profile_after_fork(void);

// The rest are for when the profile is on. These three call the queue's back end, and `from` is NULL for a fill.
bool profile_launch(hd_queue *queue, const struct launch *launch, struct problem *problem);
bool profile_transfer(hd_queue *queue, void *to, const void *from, int byte, size_t bytes, struct problem *problem);
bool profile_wait(hd_queue *queue, const char *function, struct place place, struct problem *problem);
// Has the host wait for a stamp.
bool profile_await(hd_device *device, struct stamp *stamp, const char *function, struct place place,
                   struct problem *problem);

// The work that this thread submits between these is the algorithm's.
void profile_algorithm_begins(hd_queue *queue, const char *name, struct place place);
void profile_algorithm_ends(void);

// `change` is negative for a free.
void profile_memory(const hd_device *device, hd_space space, ptrdiff_t change);

// Reads the times of all work that is done, while the drivers can still give them.
void collect_times(void);

static inline bool launch_in(hd_queue *queue, const struct launch *launch, struct problem *problem) {
    if (__builtin_expect(profile_is_on, false)) return profile_launch(queue, launch, problem);
    return queue->device->backend->launch(queue->stream, launch, problem);
}
