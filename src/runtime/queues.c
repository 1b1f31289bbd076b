#include "queues.h"

#include <stdlib.h>

#include "devices.h"
#include "lingering.h"
#include "process.h"
#include "profile/profile.h"

static hd_queue unordered;

static _Thread_local struct {
    hd_queue *current;     // NULL until it is first needed
    hd_status stray_error; // from a time when the thread had no queue
} thread;

// The current queue even if it was freed.
static hd_queue *held_queue(struct place place) {
    if (served_call.queue) return served_call.queue;
    if (thread.current) return thread.current;
    struct problem problem;
    hd_device *device = chosen_device(&problem);
    if (!device) {
        report(&problem, place);
        return NULL;
    }
    return thread.current = device->default_queue;
}

hd_queue *current_queue(struct place place) {
    hd_queue *queue = held_queue(place);
    if (!queue || !queue->freed) return queue;
    hd_impl_invalid("this thread's current queue was freed by another thread", place.file, place.line);
    return NULL;
}

bool usable(const hd_queue *queue, const char *function, struct place place) {
    if (!given(queue, function, "queue", place)) return false;
    if (!queue->freed) return true;
    struct problem problem;
    fail(&problem, HD_ERROR_INVALID, "%s: the queue was already freed", function);
    report(&problem, place);
    return false;
}

hd_queue *queue_with_stream(const hd_device *device, const struct stream *stream) {
    lock(LOCK_STATE);
    hd_queue *queue = device->queues;
    while (queue && queue->stream != stream) queue = queue->next;
    unlock(LOCK_STATE);
    return queue;
}

void keep_for_next_wait(hd_queue *queue, hd_status status) {
    if (!queue) queue = thread.current;
    hd_status none = HD_OK;
    if (queue && !queue->freed) atomic_compare_exchange_strong(&queue->status, &none, status);
    else if (thread.stray_error == HD_OK) thread.stray_error = status;
}

// Needs LOCK_STATE.
static hd_queue *add_queue(hd_device *device, struct stream *stream) {
    hd_queue *queue = device->queues;
    while (queue && queue->stream) queue = queue->next;
    if (!queue) {
        queue = calloc(1, sizeof *queue);
        if (!queue) return NULL;
        queue->device = device;
        queue->next = device->queues;
        device->queues = queue;
    }
    queue->stream = stream;
    queue->status = HD_OK;
    queue->freed = false;
    return queue;
}

bool add_default_queue(hd_device *device) {
    if (device->backend == backend_table[HOST_BACKEND].backend) {
        unordered.device = device;
        unordered.stream = host_unordered_stream();
    }
    device->default_queue = add_queue(device, device->backend->default_stream(device));
    return device->default_queue != NULL;
}

hd_queue *unordered_queue(void) {
    struct problem problem;
    if (host_device(&problem)) return &unordered;
    report(&problem, NOWHERE);
    return NULL;
}

// Without a stream, `problem` says why.
static hd_queue *queue_over(hd_device *device, struct stream *stream, struct problem *problem, struct place place) {
    if (stream) {
        lock(LOCK_STATE);
        hd_queue *queue = add_queue(device, stream);
        unlock(LOCK_STATE);
        if (queue) return queue;
        device->backend->free_stream(stream);
        fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    }
    report(problem, place);
    return NULL;
}

hd_queue *hd_impl_default_queue(hd_device *device, const char *file, int line) {
    return given(device, "hd_default_queue", "device", (struct place){file, line}) ? device->default_queue : NULL;
}

hd_queue *hd_impl_queue_new(hd_device *device, const char *file, int line) {
    struct place place = {file, line};
    struct problem problem;
    if (!given(device, "hd_queue_new", "device", place)) return NULL;
    return queue_over(device, device->backend->new_stream(device, &problem), &problem, place);
}

hd_queue *hd_impl_queue_wrap(hd_device *device, void *stream, const char *file, int line) {
    struct place place = {file, line};
    struct problem problem;
    if (!given(device, "hd_queue_wrap", "device", place)) return NULL;
    return queue_over(device, device->backend->wrap_stream(device, stream, &problem), &problem, place);
}

void *hd_impl_queue_native(hd_queue *queue, const char *file, int line) {
    if (!usable(queue, "hd_queue_native", (struct place){file, line})) return NULL;
    return queue->device->backend->native_stream(queue->stream);
}

static bool wait_in(const char *function, hd_queue *queue, struct place place, struct problem *problem) {
    if (__builtin_expect(profile_is_on, false)) return profile_wait(queue, function, place, problem);
    return queue->device->backend->wait(queue->stream, problem);
}

void end_queue(hd_queue *queue, struct place place) {
    struct problem problem;
    struct stream *stream = queue->stream;
    bool finished = wait_in("hd_queue_free", queue, place, &problem);
    lock(LOCK_STATE);
    queue->stream = NULL;
    unlock(LOCK_STATE);
    queue->device->backend->free_stream(stream);
    if (!finished) report(&problem, place);
}

void hd_impl_queue_free(hd_queue *queue, const char *file, int line) {
    struct place place = {file, line};
    if (!queue || !usable(queue, "hd_queue_free", place)) return;
    if (queue == queue->device->default_queue) {
        hd_impl_invalid("hd_queue_free: a default queue cannot be freed", file, line);
        return;
    }
    if (thread.current == queue) thread.current = NULL;
    queue->freed = true;
    if (!let_linger(queue)) end_queue(queue, place);
    end_lingering_queues(place);
}

hd_queue *hd_impl_current_queue(const char *file, int line) { return current_queue((struct place){file, line}); }

hd_queue *hd_impl_use_queue(hd_queue *queue, const char *file, int line) {
    struct place place = {file, line};
    hd_queue *previous = held_queue(place);
    if (!queue || usable(queue, "hd_use_queue", place)) thread.current = queue;
    return previous;
}

void wait_for(hd_queue *queue, struct place place) {
    struct problem problem;
    if (!wait_in("another device", queue, place, &problem)) report(&problem, place);
}

hd_status hd_impl_wait(const char *file, int line) {
    struct place place = {file, line};
    hd_queue *queue = current_queue(place);
    struct problem problem;
    if (queue && !wait_in("hd_wait", queue, place, &problem)) report(&problem, place);
    end_lingering_queues(place);

    hd_status stray = thread.stray_error;
    thread.stray_error = HD_OK;
    hd_status status = queue && queue->status != HD_OK ? atomic_exchange(&queue->status, HD_OK) : HD_OK;
    return stray != HD_OK ? stray : status;
}

// An error that the handler has seen is only a status by now, and is not reported again.
void finish_deferred_work(void) {
    for (hd_device *device = first_open_device(); device; device = device->next) {
        const struct backend *backend = device->backend;
        if (backend->finish) backend->finish();
        if (!backend->defers_work) continue;
        struct problem problem;
        lock(LOCK_STATE);
        for (hd_queue *queue = device->queues; queue; queue = queue->next) {
            if (!queue->stream || (backend->settle ? backend->settle : backend->wait)(queue->stream, &problem))
                continue;
            unlock(LOCK_STATE);
            report_for_queue(&problem, queue);
            lock(LOCK_STATE);
        }
        unlock(LOCK_STATE);
    }
    collect_times();
}
