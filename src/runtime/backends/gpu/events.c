#include <stdlib.h>

#include "../../profile/timing.h"
#include "log.h"
#include "operations.h"
#include "wait.h"

struct stamp {
    struct gpu *gpu;
    struct driver_event *event;
};

struct stamp *gpu_record(struct stream *stream, struct problem *problem) {
    struct gpu *gpu = stream->gpu;
    const struct entry_points *call = &gpu->driver->call;
    struct stamp *stamp = calloc(1, sizeof *stamp);
    struct visit visit;
    if (!stamp) {
        fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
        return NULL;
    }
    stamp->gpu = gpu;
    if (enter_gpu(gpu, &visit, problem)) {
        bool is_recorded = succeeded(gpu, call->new_event(&stamp->event, 0), "make an event", problem) &&
                           succeeded(gpu, call->record_event(stamp->event, stream->handle), "record an event", problem);
        leave_gpu(&visit);
        if (is_recorded) return stamp;
    }
    gpu_free_stamp(stamp);
    abandon_work(stream, problem);
    return NULL;
}

// A failure is left for the program's own calls to meet.
static struct stamp *record_quietly(struct stream *stream) {
    const struct entry_points *call = &stream->gpu->driver->call;
    struct visit visit;
    if (!enter_running_gpu(stream->gpu, &visit)) return NULL;
    struct stamp *stamp = calloc(1, sizeof *stamp);
    if (stamp) stamp->gpu = stream->gpu;
    if (stamp && (call->new_event(&stamp->event, 0) || call->record_event(stamp->event, stream->handle))) {
        gpu_free_stamp(stamp);
        stamp = NULL;
    }
    leave_gpu(&visit);
    return stamp;
}

struct stamp *gpu_leave_stream(struct stream *stream) {
    struct visit visit;
    if (stream->is_owned || !enter_running_gpu(stream->gpu, &visit)) return NULL;
    struct stamp *stamp = record_quietly(stream);
    if (stamp) fence_for_last_time(stream, stamp->event);
    leave_gpu(&visit);
    return stamp;
}

void start_timing(struct stream *stream) {
    if (!wanted_timing) return;
    wanted_timing->ready = profile_clock();
    wanted_timing->start = record_quietly(stream);
}

// The event counts as work, so that the wait at exit covers it.
void end_timing(struct stream *stream) {
    if (wanted_timing && (wanted_timing->end = record_quietly(stream))) stream->submitted++;
}

enum progress gpu_progress(const struct stamp *stamp) {
    const struct driver *driver = stamp->gpu->driver;
    struct visit visit;
    if (!enter_running_gpu(stamp->gpu, &visit)) return STAMP_LOST;
    driver_result result = driver->call.query_event(stamp->event);
    leave_gpu(&visit);
    if (!result) return STAMP_PASSED;
    return kind_of_result(driver, result) == RESULT_NOT_READY ? STAMP_QUEUED : STAMP_LOST;
}

static bool wait_on_host(const struct stamp *stamp, struct problem *problem) {
    struct gpu *gpu = stamp->gpu;
    struct visit visit;
    if (!enter_gpu(gpu, &visit, problem)) return gpu->state == GPU_SHUT_DOWN;
    bool has_passed = succeeded(gpu, gpu->driver->call.wait_for_event(stamp->event), "wait for an event", problem);
    leave_gpu(&visit);
    print_logs();
    return has_passed || gpu->state == GPU_SHUT_DOWN;
}

bool gpu_await(struct stream *stream, struct stamp *stamp, struct problem *problem) {
    if (!stream) return wait_on_host(stamp, problem);
    struct gpu *gpu = stream->gpu;
    struct visit visit;
    if (!gpu_prepare(&stamp->gpu->device, problem) || !enter_gpu(gpu, &visit, problem)) return false;
    driver_result result = gpu->driver->call.hold_stream(stream->handle, stamp->event, 0);
    bool is_held = succeeded(gpu, result, "make a queue wait for an event", problem);
    leave_gpu(&visit);
    return is_held || abandon_work(stream, problem);
}

double gpu_seconds(const struct stamp *start, const struct stamp *end) {
    float milliseconds = 0;
    struct visit visit;
    if (!enter_running_gpu(start->gpu, &visit)) return 0;
    start->gpu->driver->call.milliseconds(&milliseconds, start->event, end->event);
    leave_gpu(&visit);
    return milliseconds / 1e3;
}

void gpu_free_stamp(struct stamp *stamp) {
    struct visit visit;
    if (stamp->event && enter_running_gpu(stamp->gpu, &visit)) {
        stamp->gpu->driver->call.free_event(stamp->event);
        leave_gpu(&visit);
    }
    free(stamp);
}
