#include "context.h"

#include "allocation.h"
#include "device.h"
#include "handle.h"
#include "schedule.h"

enum { MAX_STACK_DEPTH = 64 };

static struct context primaries[MAX_GPUS];
static GSList *contexts;
static _Thread_local struct context *stack[MAX_STACK_DEPTH];
static _Thread_local int depth;

struct context *current_context(void) { return depth ? stack[depth - 1] : NULL; }

static bool is_context(const void *handle) { return g_slist_find(contexts, handle); }

CUresult context_status(const struct context *context) {
    if (!context || !is_context(context)) return CUDA_ERROR_INVALID_CONTEXT;
    return context->is_active ? context->fault : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

bool is_sticky(CUresult error) {
    return error == CUDA_ERROR_ILLEGAL_ADDRESS || error == CUDA_ERROR_LAUNCH_TIMEOUT || error == CUDA_ERROR_ASSERT ||
           (error >= CUDA_ERROR_HARDWARE_STACK_ERROR && error <= CUDA_ERROR_LAUNCH_FAILED);
}

static void activate(struct context *context, CUdevice device) {
    if (!is_context(context)) {
        contexts = g_slist_prepend(contexts, context);
        context->device = device;
        context->legacy_stream = new_stream(context, true);
        context->thread_streams = g_hash_table_new(NULL, NULL);
    }
    context->is_active = true;
}

// Its pending work is dropped. A fault outlives this, as only a new process is promised to be free of it.
static void deactivate(struct context *context) {
    context->is_active = false;
    (void)wait_for_context(context);
    close_handles_of(context);
    free_allocations_of(context);
}

static CUresult push(void *context) {
    if (!is_context(context)) return CUDA_ERROR_INVALID_CONTEXT;
    if (depth == MAX_STACK_DEPTH) return CUDA_ERROR_OUT_OF_MEMORY;
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    ENTER(NEEDS_INIT);
    TRY(device_status(device));
    TRY(primaries[device].fault);
    TRY(ANSWER(context, (CUcontext)&primaries[device]));
    activate(&primaries[device], device);
    primaries[device].retains++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    ENTER(NEEDS_INIT);
    TRY(device_status(device));
    if (!primaries[device].retains) return CUDA_ERROR_INVALID_CONTEXT;
    if (--primaries[device].retains == 0) deactivate(&primaries[device]);
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *handle, unsigned flags, CUdevice device) {
    ENTER(NEEDS_INIT);
    TRY(device_status(device));
    if (!handle || flags > 0xff) return CUDA_ERROR_INVALID_VALUE;
    struct context *context = g_new0(struct context, 1);
    activate(context, device);
    *handle = (CUcontext)context;
    return push(context);
}

CUresult cuCtxDestroy_v2(CUcontext handle) {
    ENTER(NEEDS_INIT);
    struct context *context = (struct context *)handle;
    if (!is_context(context) || !context->is_active || context == &primaries[context->device])
        return CUDA_ERROR_INVALID_CONTEXT;
    deactivate(context);
    if (current_context() == context) depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    ENTER(NEEDS_INIT);
    return push(context);
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    ENTER(NEEDS_INIT);
    if (!depth) return CUDA_ERROR_INVALID_CONTEXT;
    if (context) *context = (CUcontext)current_context();
    depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    ENTER(NEEDS_INIT);
    if (context && !is_context(context)) return CUDA_ERROR_INVALID_CONTEXT;
    if (depth) depth--;
    return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    ENTER(NEEDS_INIT);
    return ANSWER(context, (CUcontext)current_context());
}

CUresult cuCtxSynchronize(void) {
    ENTER(NEEDS_CONTEXT);
    return wait_for_context(current_context());
}
