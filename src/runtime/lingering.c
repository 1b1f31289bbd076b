#include "lingering.h"

#include <stdlib.h>

#include "process.h"
#include "queues.h"

// Each may hold half a megabyte of pinned memory, so the host must not get far ahead.
enum { MOST_LINGERING = 32 };

struct lingering {
    hd_queue *queue;
    struct stamp *end; // of its work
    struct lingering *next;
};

// Changed under LOCK_STATE.
static struct lingering *oldest;
static atomic_int count;

bool let_linger(hd_queue *queue) {
    const struct backend *backend = queue->device->backend;
    struct lingering *added = backend->leave_stream ? malloc(sizeof *added) : NULL;
    struct stamp *end = added ? backend->leave_stream(queue->stream) : NULL;
    if (!end) {
        free(added);
        return false;
    }
    *added = (struct lingering){queue, end, NULL};
    lock(LOCK_STATE);
    struct lingering **link = &oldest;
    while (*link) link = &(*link)->next;
    *link = added;
    count++;
    unlock(LOCK_STATE);
    return true;
}

static bool is_busy(const struct lingering *one) {
    return one->queue->device->backend->progress(one->end) == STAMP_QUEUED;
}

// Gives one whose work is done, or else the oldest of too many, or else NULL.
static struct lingering *take_one(void) {
    lock(LOCK_STATE);
    struct lingering **link = &oldest;
    while (*link && is_busy(*link)) link = &(*link)->next;
    if (!*link && count > MOST_LINGERING) link = &oldest;
    struct lingering *taken = *link;
    if (taken) {
        *link = taken->next;
        count--;
    }
    unlock(LOCK_STATE);
    return taken;
}

void end_lingering_queues(struct place place) {
    for (struct lingering *taken; count && (taken = take_one()); free(taken)) {
        const struct backend *backend = taken->queue->device->backend;
        end_queue(taken->queue, place);
        backend->free_stamp(taken->end);
    }
}
