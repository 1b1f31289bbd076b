// A stream is an in-order command queue, and an event is the latest marker that it was recorded as.
#include <stdlib.h>

#include "opencl.h"

struct known_queue {
    cl_command_queue queue;
    struct known_queue *next;
};

struct driver_event {
    cl_context context;
    cl_event marker;
};

// Never held while waiting.
static pthread_mutex_t queues_lock = PTHREAD_MUTEX_INITIALIZER;

cl_command_queue queue_of(struct driver_stream *stream) {
    return (uintptr_t)stream <= DEFAULT_QUEUE ? current_device->default_queue : (cl_command_queue)stream;
}

driver_result submit_to(cl_command_queue queue, int32_t result) {
    return (driver_result)(result ? result : cl.clFlush(queue));
}

driver_result hold_queue(struct driver_context *device, cl_command_queue queue) {
    struct known_queue *known = malloc(sizeof *known);
    if (!known) return (driver_result)OPENCL_OUT_OF_HOST_MEMORY;
    cl.clRetainCommandQueue(queue);
    pthread_mutex_lock(&queues_lock);
    *known = (struct known_queue){queue, device->queues};
    device->queues = known;
    pthread_mutex_unlock(&queues_lock);
    return 0;
}

void drop_queue(struct driver_context *device, cl_command_queue queue) {
    pthread_mutex_lock(&queues_lock);
    struct known_queue **link = &device->queues, *known;
    while ((known = *link) && known->queue != queue) link = &known->next;
    if (known) *link = known->next;
    pthread_mutex_unlock(&queues_lock);
    if (known) cl.clReleaseCommandQueue(queue);
    free(known);
}

int32_t finish_queues(const struct driver_context *device) {
    pthread_mutex_lock(&queues_lock);
    size_t count = 0;
    for (const struct known_queue *known = device->queues; known; known = known->next) count++;
    cl_command_queue queues[count + 1];
    count = 0;
    for (const struct known_queue *known = device->queues; known; known = known->next)
        cl.clRetainCommandQueue(queues[count++] = known->queue);
    pthread_mutex_unlock(&queues_lock);
    int32_t result = 0;
    while (count--) {
        if (!result) result = cl.clFinish(queues[count]);
        cl.clReleaseCommandQueue(queues[count]);
    }
    return result;
}

driver_result opencl_wait_for_context(void) { return (driver_result)finish_queues(current_device); }

driver_result opencl_new_stream(struct driver_stream **stream, unsigned flags) {
    (void)flags;
    int32_t result = 0;
    uint64_t properties[] = {OPENCL_QUEUE_PROPERTIES, OPENCL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue =
        cl.clCreateCommandQueueWithProperties(context_of(current_device), current_device->id, properties, &result);
    if (result) return (driver_result)result;
    driver_result held = hold_queue(current_device, queue);
    cl.clReleaseCommandQueue(queue);
    *stream = (struct driver_stream *)queue;
    return held;
}

driver_result opencl_free_stream(struct driver_stream *stream) {
    return drop_queue(current_device, queue_of(stream)), 0;
}

driver_result opencl_stream_context(struct driver_stream *stream, struct driver_context **context) {
    cl_command_queue queue = queue_of(stream);
    cl_context owner = NULL;
    cl_device_id device = NULL;
    uint64_t properties = 0;
    int32_t result = cl.clGetCommandQueueInfo(queue, OPENCL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&owner, NULL);
    if (!result)
        result = cl.clGetCommandQueueInfo(queue, OPENCL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&device, NULL);
    if (!result)
        result = cl.clGetCommandQueueInfo(queue, OPENCL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    *context = owner == context_of(current_device) && device == current_device->id ? current_device : NULL;
    if (result) return (driver_result)result;
    if (properties & OPENCL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return explain(OPENCL_UNFIT_QUEUE, "it has CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    return properties & OPENCL_QUEUE_PROFILING_ENABLE
               ? 0
               : explain(OPENCL_UNFIT_QUEUE, "it lacks CL_QUEUE_PROFILING_ENABLE");
}

// OpenCL cannot be asked, and an event tells as much.
driver_result opencl_query_stream(struct driver_stream *stream) { return (void)stream, OPENCL_NOT_READY; }

driver_result opencl_wait_for_stream(struct driver_stream *stream) {
    return (driver_result)cl.clFinish(queue_of(stream));
}

static void pass_on(cl_event marker, int32_t status, void *proxy) {
    (void)marker;
    cl.clSetUserEventStatus(proxy, status);
    cl.clReleaseEvent(proxy);
}

// An event means nothing to another context, so there a user event stands in for it.
static int32_t hold_by_proxy(cl_command_queue queue, cl_event marker) {
    int32_t result = 0;
    cl_event proxy = cl.clCreateUserEvent(context_of(current_device), &result);
    if (result) return result;
    result = cl.clEnqueueBarrierWithWaitList(queue, 1, &proxy, NULL);
    if (!result) result = cl.clSetEventCallback(marker, OPENCL_COMPLETE, pass_on, proxy);
    if (result) pass_on(marker, OPENCL_COMPLETE, proxy);
    return result;
}

driver_result opencl_hold_stream(struct driver_stream *stream, struct driver_event *until, unsigned flags) {
    (void)flags;
    cl_command_queue queue = queue_of(stream);
    if (until->context != context_of(current_device)) return submit_to(queue, hold_by_proxy(queue, until->marker));
    return submit_to(queue, cl.clEnqueueBarrierWithWaitList(queue, 1, &until->marker, NULL));
}

driver_result opencl_new_event(struct driver_event **event, unsigned flags) {
    (void)flags;
    *event = calloc(1, sizeof **event);
    return *event ? 0 : (driver_result)OPENCL_OUT_OF_HOST_MEMORY;
}

driver_result opencl_free_event(struct driver_event *event) {
    if (event->marker) cl.clReleaseEvent(event->marker);
    free(event);
    return 0;
}

driver_result opencl_record_event(struct driver_event *event, struct driver_stream *stream) {
    if (event->marker) cl.clReleaseEvent(event->marker);
    *event = (struct driver_event){context_of(current_device), NULL};
    return submit_to(queue_of(stream), cl.clEnqueueMarkerWithWaitList(queue_of(stream), 0, NULL, &event->marker));
}

// A negative status is an error.
driver_result opencl_query_event(struct driver_event *event) {
    int32_t status = OPENCL_COMPLETE;
    int32_t result =
        cl.clGetEventInfo(event->marker, OPENCL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return (driver_result)(result ? result : status > OPENCL_COMPLETE ? OPENCL_NOT_READY : status);
}

driver_result opencl_wait_for_event(struct driver_event *event) {
    return (driver_result)cl.clWaitForEvents(1, &event->marker);
}

driver_result opencl_milliseconds(float *time, struct driver_event *start, struct driver_event *end) {
    uint64_t first = 0, last = 0;
    int32_t result =
        cl.clGetEventProfilingInfo(start->marker, OPENCL_PROFILING_COMMAND_END, sizeof first, &first, NULL);
    if (!result)
        result = cl.clGetEventProfilingInfo(end->marker, OPENCL_PROFILING_COMMAND_END, sizeof last, &last, NULL);
    if (!result) *time = (float)((double)(int64_t)(last - first) / 1e6);
    return (driver_result)result;
}
