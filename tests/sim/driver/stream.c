#include "stream.h"

#include "allocation.h"
#include "handle.h"

static struct stream *thread_stream(struct context *context) {
    static size_t threads;
    static _Thread_local void *thread;
    if (!thread) thread = GSIZE_TO_POINTER(++threads);
    struct stream *stream = g_hash_table_lookup(context->thread_streams, thread);
    if (!stream) g_hash_table_insert(context->thread_streams, thread, stream = new_stream(context, true));
    return stream;
}

CUresult find_stream(CUstream handle, struct stream **stream) {
    if (handle && handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD) {
        *stream = object_of(STREAM_HANDLE, handle);
        return *stream ? context_status((*stream)->context) : CUDA_ERROR_INVALID_HANDLE;
    }
    struct context *context = current_context();
    TRY(context_status(context));
    *stream = handle == CU_STREAM_PER_THREAD ? thread_stream(context) : context->legacy_stream;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *handle, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    if (flags & ~CU_STREAM_NON_BLOCKING) return CUDA_ERROR_INVALID_VALUE;
    return ANSWER(handle, open_handle(STREAM_HANDLE, current_context(), new_stream(current_context(), !flags), NULL));
}

CUresult cuStreamDestroy_v2(CUstream handle) {
    ENTER(NEEDS_CONTEXT);
    if (!object_of(STREAM_HANDLE, handle)) return CUDA_ERROR_INVALID_HANDLE;
    close_handle(handle);
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext *context) {
    ENTER(NEEDS_INIT);
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    return ANSWER(context, (CUcontext)stream->context);
}

CUresult cuStreamQuery(CUstream handle) {
    ENTER(NEEDS_CONTEXT);
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    return query_stream(stream);
}

CUresult cuStreamSynchronize(CUstream handle) {
    ENTER(NEEDS_CONTEXT);
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    return wait_for_stream(stream);
}

struct host_call {
    CUhostFn function;
    void *argument;
};

static CUresult run_host_call(G_GNUC_UNUSED struct stream *stream, void *data) {
    const struct host_call *host = data;
    count_managed_users(0, 1);
    is_in_host_function = true;
    pthread_mutex_unlock(&driver_lock);
    host->function(host->argument);
    pthread_mutex_lock(&driver_lock);
    is_in_host_function = false;
    count_managed_users(0, -1);
    return CUDA_SUCCESS;
}

CUresult cuLaunchHostFunc(CUstream handle, CUhostFn function, void *argument) {
    ENTER(NEEDS_CONTEXT);
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    if (!function) return CUDA_ERROR_INVALID_VALUE;
    struct host_call host = {function, argument};
    submit(stream,
           (struct work){
               .run = run_host_call, .may_block = true, .release = g_free, .data = g_memdup2(&host, sizeof host)});
    return CUDA_SUCCESS;
}
