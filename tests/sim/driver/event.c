#include "handle.h"
#include "stream.h"

struct event {
    struct context *context;
    bool is_timed;
    struct mark mark; // of the latest record
    double *time_ms;  // shared with that record's work; NULL before the first
};

static void free_event(void *data) {
    struct event *event = data;
    if (event->time_ms) g_rc_box_release(event->time_ms);
    g_free(event);
}

static CUresult find_event(CUevent handle, struct event **event) {
    *event = object_of(EVENT_HANDLE, handle);
    return *event ? context_status((*event)->context) : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuEventCreate(CUevent *handle, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    if (flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)) return CUDA_ERROR_INVALID_VALUE;
    struct event event = {.context = current_context(), .is_timed = !(flags & CU_EVENT_DISABLE_TIMING)};
    return ANSWER(handle, open_handle(EVENT_HANDLE, event.context, g_memdup2(&event, sizeof event), free_event));
}

CUresult cuEventDestroy_v2(CUevent handle) {
    ENTER(NEEDS_CONTEXT);
    struct event *event;
    TRY(find_event(handle, &event));
    close_handle(handle);
    return CUDA_SUCCESS;
}

static CUresult note_time(struct stream *stream, void *time_ms) {
    *(double *)time_ms = stream->clock_ms;
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent handle, CUstream stream_handle) {
    ENTER(NEEDS_CONTEXT);
    struct event *event;
    struct stream *stream;
    TRY(find_event(handle, &event));
    TRY(find_stream(stream_handle, &stream));
    if (event->context != stream->context) return CUDA_ERROR_INVALID_HANDLE;

    if (event->time_ms) g_rc_box_release(event->time_ms);
    event->time_ms = g_rc_box_new0(double);
    event->mark = (struct mark){stream, end_of(stream).count + 1}; // set now, since submit may let go of the lock
    submit(stream,
           (struct work){.run = note_time, .release = g_rc_box_release, .data = g_rc_box_acquire(event->time_ms)});
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent handle) {
    ENTER(NEEDS_INIT);
    struct event *event;
    TRY(find_event(handle, &event));
    return query_mark(event->mark);
}

CUresult cuEventSynchronize(CUevent handle) {
    ENTER(NEEDS_CONTEXT);
    struct event *event;
    TRY(find_event(handle, &event));
    return wait_for_mark(event->mark);
}

CUresult cuStreamWaitEvent(CUstream stream_handle, CUevent handle, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    struct event *event;
    struct stream *stream;
    TRY(find_event(handle, &event));
    TRY(find_stream(stream_handle, &stream));
    if (flags) return CUDA_ERROR_INVALID_VALUE;
    submit(stream, (struct work){.after = event->mark});
    return CUDA_SUCCESS;
}

static CUresult elapsed_time(float *milliseconds, CUevent start_handle, CUevent end_handle) {
    struct event *start, *end;
    TRY(find_event(start_handle, &start));
    TRY(find_event(end_handle, &end));
    if (!start->time_ms || !end->time_ms || !start->is_timed || !end->is_timed || start->context != end->context)
        return CUDA_ERROR_INVALID_HANDLE;
    if (!is_reached(start->mark) || !is_reached(end->mark)) return CUDA_ERROR_NOT_READY;
    return ANSWER(milliseconds, (float)(*end->time_ms - *start->time_ms));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER(NEEDS_CONTEXT);
    return elapsed_time(milliseconds, start, end);
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end) {
    ENTER(NEEDS_CONTEXT);
    // An earlier driver lacks the symbol.
    return settings.driver_version < 12080 ? CUDA_ERROR_NOT_FOUND : elapsed_time(milliseconds, start, end);
}
