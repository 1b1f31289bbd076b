// Events: points in a queue that the host or another queue can wait for.
#include <stdlib.h>

#include "profile/profile.h"
#include "queues.h"

struct hd_event {
    hd_device *device;
    struct stamp *stamp;
};

hd_event *hd_impl_event_record(const char *file, int line) {
    struct place place = {file, line};
    hd_queue *queue = current_queue(place);
    if (!queue) return NULL;

    struct problem problem;
    hd_event *event = malloc(sizeof *event);
    if (event) *event = (hd_event){queue->device, queue->device->backend->record(queue->stream, &problem)};
    else fail(&problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    if (event && event->stamp) return event;
    free(event);
    report(&problem, place);
    return NULL;
}

static bool await(struct stream *stream, hd_event *event, const char *function, struct place place) {
    struct problem problem;
    if (profile_is_on && !stream ? profile_await(event->device, event->stamp, function, place, &problem)
                                 : event->device->backend->await(stream, event->stamp, &problem))
        return true;
    report(&problem, place);
    return false;
}

void hd_impl_queue_after(hd_queue *queue, hd_event *event, const char *file, int line) {
    struct place place = {file, line};
    if (!usable(queue, "hd_queue_after", place) || !given(event, "hd_queue_after", "event", place)) return;
    // One back end cannot see another's events, so there the host waits in the queue's stead.
    await(queue->device->backend == event->device->backend ? queue->stream : NULL, event, "hd_queue_after", place);
}

void hd_impl_event_wait(hd_event *event, const char *file, int line) {
    struct place place = {file, line};
    if (given(event, "hd_event_wait", "event", place)) await(NULL, event, "hd_event_wait", place);
}

double hd_impl_event_seconds(hd_event *start, hd_event *end, const char *file, int line) {
    struct place place = {file, line};
    if (!given(start, "hd_event_seconds", "event", place) || !given(end, "hd_event_seconds", "event", place)) return 0;
    if (start->device != end->device) {
        hd_impl_invalid("hd_event_seconds: the events belong to two devices", file, line);
        return 0;
    }
    if (!await(NULL, start, "hd_event_seconds", place) || !await(NULL, end, "hd_event_seconds", place)) return 0;
    return start->device->backend->seconds(start->stamp, end->stamp);
}

void hd_event_free(hd_event *event) {
    if (event) event->device->backend->free_stamp(event->stamp);
    free(event);
}
