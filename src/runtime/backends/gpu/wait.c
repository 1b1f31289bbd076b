#include "wait.h"

#include "channel.h"
#include "log.h"
#include "operations.h"

static bool synchronise(struct stream *stream, bool whole_gpu, struct problem *problem) {
    struct gpu *gpu = stream->gpu;
    struct visit visit;
    if (!enter_gpu(gpu, &visit, problem)) return false;
    const struct entry_points *call = &gpu->driver->call;
    driver_result result = whole_gpu            ? call->wait_for_context()
                           : stream->last_event ? call->wait_for_event(stream->last_event)
                                                : call->wait_for_stream(stream->handle);
    bool is_done = succeeded(gpu, result, "finish its work", problem);
    leave_gpu(&visit);
    return is_done;
}

// The stream's kernels have ended, and its lock is held. A failed assert outranks a fault, which it may have led to.
static bool collect(struct stream *stream, struct problem *problem) {
    bool is_well = empty_log(stream, problem);
    if (has_failure(&stream->channel)) is_well = take_failure(stream->gpu, &stream->channel, problem);
    stream->history.count = 0;
    return is_well;
}

bool abandon_work(struct stream *stream, struct problem *problem) {
    if (stream->gpu->state != GPU_FAULTED || stream->completed == stream->submitted) return false;
    pthread_mutex_lock(&stream->lock);
    print_logs();
    if (has_failure(&stream->channel)) take_failure(stream->gpu, &stream->channel, problem);
    stream->completed = stream->submitted;
    pthread_mutex_unlock(&stream->lock);
    return false;
}

enum outcome finish_stream(struct stream *stream, struct problem *problem) {
    uint64_t submitted = stream->submitted;
    bool is_done = synchronise(stream, false, problem), is_well = true;
    if (is_done) {
        pthread_mutex_lock(&stream->lock);
        // If other threads have queued more, the records can be cleared only once that is done too.
        // The lock keeps kernels out, but not copies, so the count may still grow.
        bool is_idle = stream->submitted == submitted;
        if (!is_idle && (has_failure(&stream->channel) || has_records(stream))) {
            submitted = stream->submitted;
            is_idle = is_done = synchronise(stream, false, problem);
        }
        if (is_idle) is_well = collect(stream, problem);
        if (is_done && stream->completed < submitted) stream->completed = submitted;
        pthread_mutex_unlock(&stream->lock);
    }
    if (!is_done) return abandon_work(stream, problem), WORK_LOST;
    // Through an event, this stream may have waited for others.
    print_logs();
    return is_well ? ALL_WELL : KERNEL_FAILED;
}

// Work that a GPU refused has had its error, so there is nothing more to say unless it had taken some.
bool gpu_wait(struct stream *stream, struct problem *problem) {
    const struct gpu *gpu = stream->gpu;
    if (gpu->state == GPU_FORKED || (gpu->state == GPU_FAULTED && stream->completed == stream->submitted)) return true;
    return finish_stream(stream, problem) == ALL_WELL || gpu->state == GPU_SHUT_DOWN;
}

// Holds the lock throughout, so that the history keeps no kernel that is about to be unloaded.
bool gpu_settle(struct stream *stream, struct problem *problem) {
    const struct gpu *gpu = stream->gpu;
    if (gpu->state != GPU_RUNNING || (stream->completed == stream->submitted && !stream->history.count)) return true;
    pthread_mutex_lock(&stream->lock);
    uint64_t submitted = stream->submitted;
    bool is_done = synchronise(stream, true, problem), is_well = is_done && collect(stream, problem);
    if (is_done) stream->completed = submitted;
    pthread_mutex_unlock(&stream->lock);
    return is_done ? is_well : abandon_work(stream, problem) || gpu->state == GPU_SHUT_DOWN;
}
