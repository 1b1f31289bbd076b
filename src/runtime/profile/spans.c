// A device gives only the time between two stamps. So each device's latest stamp is kept with its time on the host's
// clock, and the next is placed from there. Work cannot start before it is queued or end after it is seen to, which
// corrects both the first guess and the drift between the clocks.
#include "spans.h"

#include <stdlib.h>

#include "profile.h"
#include "state.h"
#include "trace.h"

// Asking about work that is still queued costs a call of the driver, so it is done only this often.
enum { COLLECT_EVERY = 64 };

struct queued {
    struct work_done work;
    struct timing timing;
    struct queued *next;
};

// What the profiler knows of a queue.
struct track {
    const hd_device *device;
    int number;          // among the device's, in order of first use
    struct track *first; // the device's, which holds the anchor
    struct stamp *anchor;
    int64_t anchor_time, busy_until;
    int row; // in the trace; 0 until it is needed
    struct queued *oldest, *newest;
    struct track *next;
};

static struct track *tracks;
static uint64_t queued_count, timed_count;

static struct track *track_of(hd_queue *queue) {
    if (queue->track) return queue->track;
    struct track *track = malloc(sizeof *track), **link = &tracks;
    if (!track) return NULL;
    *track = (struct track){.device = queue->device, .first = track};
    for (; *link; link = &(*link)->next)
        if ((*link)->device == queue->device) {
            track->number++;
            track->first = (*link)->first;
        }
    return *link = queue->track = track;
}

static void add_work(struct work_done work, int row, int64_t start, int64_t end) {
    work.entry->device_time += end - start;
    for (struct entry *region = work.region; region; region = region->key.outer) region->device_time += end - start;
    trace_span(work.entry, row, start, end, work.bytes);
}

void add_finished_work(struct work_done work, hd_queue *queue, int64_t start, int64_t end) {
    struct track *track = queue ? track_of(queue) : NULL;
    if (track && start < track->busy_until) start = end < track->busy_until ? end : track->busy_until;
    if (track && end > track->busy_until) track->busy_until = end;
    add_work(work, THREADS_OWN_ROW, start, end);
}

void add_host_span(struct entry *entry, int64_t start, int64_t end) {
    entry->calls++;
    entry->host_time += end - start;
    trace_span(entry, THREADS_OWN_ROW, start, end, 0);
}

static int64_t time_between(const struct backend *backend, const struct stamp *start, const struct stamp *end) {
    double nanoseconds = backend->seconds(start, end) * 1e9;
    return (int64_t)(nanoseconds < 0 ? nanoseconds - 0.5 : nanoseconds + 0.5);
}

// Keeps the end as the anchor, and leaves the old anchor in its place.
static void place_work(struct track *track, struct work_done work, struct timing *timing) {
    const struct backend *backend = track->device->backend;
    struct track *first = track->first;
    int64_t length = time_between(backend, timing->start, timing->end), now = profile_clock();
    int64_t start = first->anchor ? first->anchor_time + time_between(backend, first->anchor, timing->start) : 0;
    if (length < 0) length = 0;
    if (start > now - length) start = now - length;
    if (start < timing->ready) start = timing->ready;
    struct stamp *old_anchor = first->anchor;
    first->anchor = timing->end;
    first->anchor_time = start + length;
    timing->end = old_anchor;

    if (start < track->busy_until) start = track->busy_until;
    track->busy_until = start + length;
    if (!track->row) track->row = new_trace_row(track->device, track->number);
    add_work(work, track->row, start, start + length);
    timed_count++;
}

static void free_stamps(const struct backend *backend, struct timing timing) {
    if (timing.start) backend->free_stamp(timing.start);
    if (timing.end) backend->free_stamp(timing.end);
}

static void collect_tracks(void) {
    for (struct track *track = tracks; track; track = track->next) {
        const struct backend *backend = track->device->backend;
        for (struct queued *queued; (queued = track->oldest);) {
            enum progress progress = backend->progress(queued->timing.end);
            if (progress == STAMP_QUEUED) break;
            if (progress == STAMP_PASSED) place_work(track, queued->work, &queued->timing);
            free_stamps(backend, queued->timing);
            track->oldest = queued->next;
            free(queued);
        }
    }
}

void collect_times(void) {
    if (!profile_measures || !enter_profile()) return;
    collect_tracks();
    leave_profile();
}

void add_queued_work(struct work_done work, hd_queue *queue, struct timing timing) {
    struct track *track = timing.start && timing.end ? track_of(queue) : NULL;
    struct queued *queued = track ? malloc(sizeof *queued) : NULL;
    if (queued) {
        *queued = (struct queued){work, timing, NULL};
        if (track->oldest) track->newest->next = queued;
        else track->oldest = queued;
        track->newest = queued;
    } else free_stamps(queue->device->backend, timing);
    if (++queued_count % COLLECT_EVERY == 0) collect_tracks();
}

uint64_t untimed_work(void) { return queued_count - timed_count; }

void forget_spans(void) {
    for (struct track *track = tracks; track; track = track->next) {
        for (struct queued *queued; (queued = track->oldest); free(queued)) track->oldest = queued->next;
        track->anchor = NULL;
        track->row = 0;
    }
    queued_count = timed_count = 0;
}
