// OpenCL has no current device, so the thread's is kept here.
#include <stdlib.h>

#include "opencl.h"

_Thread_local struct driver_context *current_device;

static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_shut_down;

static void shut_down(int status, void *unused) {
    (void)status, (void)unused;
    is_shut_down = true;
}

// A driver's exit handlers leave it in no state to refuse a call. This one runs before them, and after Heddle's own;
// unlike one from atexit, it is not among those that Heddle's runs early.
static int32_t make_context(struct driver_context *leader) {
    cl_device_id ids[MOST_DEVICES];
    uint32_t count = 0;
    for (int k = 0; k < opencl_device_count; k++)
        if (opencl_devices[k].leader == leader) ids[count++] = opencl_devices[k].id;
    int32_t result = 0;
    intptr_t properties[] = {OPENCL_CONTEXT_PLATFORM, (intptr_t)leader->platform->id, 0};
    leader->context = cl.clCreateContext(properties, count, ids, NULL, NULL, &result);
    (void)on_exit(shut_down, NULL);
    return result;
}

driver_result opencl_retain_context(struct driver_context **context, int device) {
    struct driver_context *previous = current_device, *own = &opencl_devices[device];
    pthread_mutex_lock(&contexts_lock);
    driver_result result = context_of(own) ? 0 : (driver_result)make_context(own->leader);
    pthread_mutex_unlock(&contexts_lock);
    current_device = *context = own;
    struct driver_stream *stream = NULL;
    if (!result) result = opencl_new_stream(&stream, 0);
    own->default_queue = (cl_command_queue)stream;
    current_device = previous;
    return result;
}

driver_result opencl_get_context(struct driver_context **context) {
    *context = current_device;
    return is_shut_down ? OPENCL_SHUT_DOWN : 0;
}

driver_result opencl_set_context(struct driver_context *context) { return current_device = context, 0; }
