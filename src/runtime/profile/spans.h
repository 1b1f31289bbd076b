// Stretches of a device's or the host's time, on their way to the totals and the trace. All need LOCK_PROFILE.
#pragma once

#include "entries.h"
#include "timing.h"

struct work_done {
    struct entry *entry, *region;
    size_t bytes; // of a copy or fill
};

// Work that the calling thread did for a device. With a queue, the part before that queue's last work ended was a wait.
void add_finished_work(struct work_done work, hd_queue *queue, int64_t start, int64_t end);

// Work that a device may not have begun. Takes the stamps, and never waits for them.
void add_queued_work(struct work_done work, hd_queue *queue, struct timing timing);

// A wait or a region of the calling thread.
void add_host_span(struct entry *entry, int64_t start, int64_t end);

// How many pieces of work have no time, because their device failed or never ran them.
uint64_t untimed_work(void);

// In the child of a fork, where the stamps are the parent's.
void forget_spans(void);
