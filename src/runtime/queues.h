// Queues, and each thread's current one.
#pragma once

#include "backend.h"

// Reports why, and gives NULL, if there is none.
hd_queue *current_queue(struct place place);

// Gives whether `queue` can take work, and otherwise reports why in the name of `function`.
bool usable(const hd_queue *queue, const char *function, struct place place);

// The CPU's queue that waits behind nothing. Reports why, and gives NULL, if there is none.
hd_queue *unordered_queue(void);

// Needs LOCK_STATE.
bool add_default_queue(hd_device *device);

// Waits for the queue's work, and reports the error that this brings to light.
void wait_for(hd_queue *queue, struct place place);

// The same for a freed queue, which then gives up its stream.
void end_queue(hd_queue *queue, struct place place);

// The device's queue over that stream, or NULL.
hd_queue *queue_with_stream(const hd_device *device, const struct stream *stream);

// Leaves a status for the next hd_wait in `queue`, or with NULL in this thread, unless one is there already.
void keep_for_next_wait(hd_queue *queue, hd_status status);

// Waits for the back ends that defer work, and reports the errors that no wait has brought to light.
void finish_deferred_work(void);
