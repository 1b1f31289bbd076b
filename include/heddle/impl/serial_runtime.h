// Serial mode: one device, whose queues hold nothing because all work is done when its call returns.
#ifndef HEDDLE_IMPL_SERIAL_RUNTIME_H
#define HEDDLE_IMPL_SERIAL_RUNTIME_H

#include <time.h>

#include "serial_memory.h"

struct hd_event {
    struct timespec time;
};

HD_IMPL_INLINE bool hd_impl_serial_given(const void *handle, const char *cause, const char *file, int line) {
    if (!handle) hd_impl_invalid(cause, file, line);
    return handle != NULL;
}

HD_IMPL_INLINE void *hd_impl_serial_new_handle(size_t bytes, const char *file, int line) {
    void *handle = calloc(1, bytes);
    if (!handle) hd_impl_serial_fail(HD_ERROR_OUT_OF_MEMORY, "out of host memory", file, line);
    return handle;
}

HD_IMPL_API int hd_device_count(void) { return 1; }

HD_IMPL_API hd_device *hd_device_at(int k) { return k == 0 ? &hd_impl_process.device : NULL; }

HD_IMPL_API hd_device *hd_device_find(const char *name) {
    return name && hd_impl_serial_names_cpu(name) ? &hd_impl_process.device : NULL;
}

HD_IMPL_API const char *hd_backend_at(int k) { return k == 0 ? "cpu" : NULL; }

HD_IMPL_API const char *hd_backend_unavailable(int k) {
    (void)k;
    return NULL;
}

HD_IMPL_API hd_device *hd_impl_current_device(const char *file, int line) {
    return hd_impl_serial_has_device(file, line) ? &hd_impl_process.device : NULL;
}

HD_IMPL_API const hd_device_properties *hd_impl_device_info(const hd_device *device, const char *file, int line) {
    if (!hd_impl_serial_given(device, "hd_device_info: the device is NULL", file, line)) return NULL;
    hd_device_properties properties = {
        "cpu", "serial", 1, 1, HD_IMPL_SERIAL_SHARED_BYTES, 1, hd_impl_serial_memory_bytes(), 0, ""};
    hd_impl_serial_lock();
    if (!device->properties.backend) hd_impl_process.device.properties = properties;
    hd_impl_serial_unlock();
    return &device->properties;
}

HD_IMPL_API hd_queue *hd_impl_default_queue(hd_device *device, const char *file, int line) {
    return hd_impl_serial_given(device, "hd_default_queue: the device is NULL", file, line) ? &device->queue : NULL;
}

HD_IMPL_API hd_queue *hd_impl_queue_new(hd_device *device, const char *file, int line) {
    if (!hd_impl_serial_given(device, "hd_queue_new: the device is NULL", file, line)) return NULL;
    return (hd_queue *)hd_impl_serial_new_handle(sizeof(hd_queue), file, line);
}

HD_IMPL_API void hd_impl_queue_free(hd_queue *queue, const char *file, int line) {
    if (queue == &hd_impl_process.device.queue) {
        hd_impl_invalid("hd_queue_free: a default queue cannot be freed", file, line);
        return;
    }
    if (queue == hd_impl_thread.queue) hd_impl_thread.queue = NULL;
    free(queue);
}

HD_IMPL_API hd_queue *hd_impl_current_queue(const char *file, int line) {
    return hd_impl_serial_has_device(file, line) ? hd_impl_serial_queue() : NULL;
}

HD_IMPL_API hd_queue *hd_impl_use_queue(hd_queue *queue, const char *file, int line) {
    (void)file, (void)line;
    hd_queue *previous = hd_impl_serial_queue();
    hd_impl_thread.queue = queue;
    return previous;
}

HD_IMPL_API void *hd_impl_queue_native(hd_queue *queue, const char *file, int line) {
    hd_impl_serial_given(queue, "hd_queue_native: the queue is NULL", file, line);
    return NULL;
}

HD_IMPL_API hd_queue *hd_impl_queue_wrap(hd_device *device, void *stream, const char *file, int line) {
    if (!hd_impl_serial_given(device, "hd_queue_wrap: the device is NULL", file, line)) return NULL;
    if (!stream) return hd_impl_queue_new(device, file, line);
    hd_impl_invalid("hd_queue_wrap: the cpu device has no streams, so the stream must be NULL", file, line);
    return NULL;
}

HD_IMPL_API hd_status hd_impl_wait(const char *file, int line) {
    (void)file, (void)line;
    hd_impl_serial_lock();
    hd_status status = hd_impl_serial_queue()->status;
    hd_impl_serial_queue()->status = HD_OK;
    hd_impl_serial_unlock();
    return status;
}

HD_IMPL_API hd_event *hd_impl_event_record(const char *file, int line) {
    hd_event *event = (hd_event *)hd_impl_serial_new_handle(sizeof(hd_event), file, line);
    // Strict ISO C has no monotonic clock.
#ifdef CLOCK_MONOTONIC
    if (event) clock_gettime(CLOCK_MONOTONIC, &event->time);
#else
    if (event) (void)timespec_get(&event->time, TIME_UTC);
#endif
    return event;
}

HD_IMPL_API void hd_impl_queue_after(hd_queue *queue, hd_event *event, const char *file, int line) {
    if (hd_impl_serial_given(queue, "hd_queue_after: the queue is NULL", file, line))
        hd_impl_serial_given(event, "hd_queue_after: the event is NULL", file, line);
}

HD_IMPL_API void hd_impl_event_wait(hd_event *event, const char *file, int line) {
    hd_impl_serial_given(event, "hd_event_wait: the event is NULL", file, line);
}

HD_IMPL_API double hd_impl_event_seconds(hd_event *start, hd_event *end, const char *file, int line) {
    if (!hd_impl_serial_given(start ? end : NULL, "hd_event_seconds: the event is NULL", file, line)) return 0;
    return (double)(end->time.tv_sec - start->time.tv_sec) + (double)(end->time.tv_nsec - start->time.tv_nsec) / 1e9;
}

HD_IMPL_API void hd_event_free(hd_event *event) { free(event); }

#include "plain_functions.h"

#endif
