// Tells the pools when freed memory is out of use. A mark covers the streams of every GPU, because any of them can
// reach unified and pinned memory, and a peer's. It costs an event for each stream that is busy.
//
// Everything here needs LOCK_MEMORY. A fault is left for the next wait to report.
#include <stdlib.h>

#include "../../process.h"
#include "operations.h"
#include "stream.h"

struct fence {
    struct gpu *gpu;
    struct driver_event *event;
    uint64_t mark;
    struct fence *next;
};

static uint64_t latest_mark;
static struct fence *fences, **fences_end = &fences; // oldest first

static struct fence *take_fence(struct gpu *gpu) {
    struct fence *fence = gpu->spare_fences;
    if (fence) gpu->spare_fences = fence->next;
    else if ((fence = malloc(sizeof *fence)) &&
             gpu->driver->call.new_event(&fence->event, gpu->driver->constants.untimed)) {
        free(fence);
        return NULL;
    }
    return fence;
}

static void keep_as_spare(struct gpu *gpu, struct fence *fence) {
    fence->next = gpu->spare_fences;
    gpu->spare_fences = fence;
}

static void fence_stream(struct stream *stream) {
    struct gpu *gpu = stream->gpu;
    const struct entry_points *call = &gpu->driver->call;
    uint64_t submitted = stream->submitted;
    if (stream->last_event) return;
    if (!stream->is_exposed && (submitted == stream->completed || submitted == stream->fenced)) return;
    stream->fenced = submitted;
    if (kind_of_result(gpu->driver, call->query_stream(stream->handle)) != RESULT_NOT_READY) return;

    struct fence *fence = take_fence(gpu);
    if (fence && !call->record_event(fence->event, stream->handle)) {
        *fence = (struct fence){gpu, fence->event, latest_mark, NULL};
        *fences_end = fence;
        fences_end = &fence->next;
        return;
    }
    if (fence) keep_as_spare(gpu, fence);
    call->wait_for_stream(stream->handle);
}

// No later mark counts as finished before this fence has passed.
void fence_for_last_time(struct stream *stream, struct driver_event *last_event) {
    lock(LOCK_MEMORY);
    latest_mark++;
    fence_stream(stream);
    stream->last_event = last_event;
    unlock(LOCK_MEMORY);
}

uint64_t gpu_mark_work(hd_device *device) {
    const struct driver *driver = gpu_of(device)->driver;
    latest_mark++;
    struct visit visit;
    for (struct gpu *gpu = NULL; (gpu = next_gpu(driver, gpu));) {
        if (!enter_running_gpu(gpu, &visit)) continue;
        for (struct stream *stream = gpu->streams; stream; stream = stream->next) fence_stream(stream);
        leave_gpu(&visit);
    }
    return latest_mark;
}

static bool has_passed(const struct fence *fence) {
    const struct driver *driver = fence->gpu->driver;
    struct visit visit;
    if (!enter_running_gpu(fence->gpu, &visit)) return true;
    driver_result result = driver->call.query_event(fence->event);
    leave_gpu(&visit);
    return kind_of_result(driver, result) != RESULT_NOT_READY;
}

static uint64_t finished_mark(void) {
    while (fences && has_passed(fences)) {
        struct fence *fence = fences;
        fences = fence->next;
        keep_as_spare(fence->gpu, fence);
    }
    if (fences) return fences->mark - 1;
    fences_end = &fences;
    return latest_mark;
}

// With `wait`, the caller does not hold the lock.
uint64_t gpu_finished_work(hd_device *device, bool wait) {
    if (!wait) return finished_mark();
    const struct driver *driver = gpu_of(device)->driver;
    struct visit visit;
    for (struct gpu *gpu = NULL; (gpu = next_gpu(driver, gpu));) {
        if (!enter_running_gpu(gpu, &visit)) continue;
        driver->call.wait_for_context();
        leave_gpu(&visit);
    }
    lock(LOCK_MEMORY);
    uint64_t mark = finished_mark();
    unlock(LOCK_MEMORY);
    return mark;
}
