// The functions behind the macros of the same names, for callers that take their address and so have no place to give.
// The runtime compiles these once; in serial mode every file does.
#ifndef HEDDLE_IMPL_PLAIN_FUNCTIONS_H
#define HEDDLE_IMPL_PLAIN_FUNCTIONS_H

#include "../memory.h"

#define HD_IMPL_NOWHERE "", 0

// clang-format off
HD_IMPL_API hd_device *(hd_current_device)(void) { return hd_impl_current_device(HD_IMPL_NOWHERE); }
HD_IMPL_API const hd_device_properties *(hd_device_info)(const hd_device *device) {
    return hd_impl_device_info(device, HD_IMPL_NOWHERE);
}
HD_IMPL_API hd_queue *(hd_default_queue)(hd_device *device) { return hd_impl_default_queue(device, HD_IMPL_NOWHERE); }
HD_IMPL_API hd_queue *(hd_queue_new)(hd_device *device) { return hd_impl_queue_new(device, HD_IMPL_NOWHERE); }
HD_IMPL_API void (hd_queue_free)(hd_queue *queue) { hd_impl_queue_free(queue, HD_IMPL_NOWHERE); }
HD_IMPL_API hd_queue *(hd_current_queue)(void) { return hd_impl_current_queue(HD_IMPL_NOWHERE); }
HD_IMPL_API hd_queue *(hd_use_queue)(hd_queue *queue) { return hd_impl_use_queue(queue, HD_IMPL_NOWHERE); }
HD_IMPL_API void *(hd_queue_native)(hd_queue *queue) { return hd_impl_queue_native(queue, HD_IMPL_NOWHERE); }
HD_IMPL_API hd_queue *(hd_queue_wrap)(hd_device *device, void *stream) {
    return hd_impl_queue_wrap(device, stream, HD_IMPL_NOWHERE);
}
HD_IMPL_API hd_status (hd_wait)(void) { return hd_impl_wait(HD_IMPL_NOWHERE); }
HD_IMPL_API hd_event *(hd_event_record)(void) { return hd_impl_event_record(HD_IMPL_NOWHERE); }
HD_IMPL_API void (hd_queue_after)(hd_queue *queue, hd_event *event) {
    hd_impl_queue_after(queue, event, HD_IMPL_NOWHERE);
}
HD_IMPL_API void (hd_event_wait)(hd_event *event) { hd_impl_event_wait(event, HD_IMPL_NOWHERE); }
HD_IMPL_API double (hd_event_seconds)(hd_event *start, hd_event *end) {
    return hd_impl_event_seconds(start, end, HD_IMPL_NOWHERE);
}
HD_IMPL_API void *(hd_malloc)(size_t bytes) { return hd_impl_malloc(bytes, HD_DEVICE, HD_IMPL_NOWHERE); }
HD_IMPL_API void *(hd_malloc_unified)(size_t bytes) { return hd_impl_malloc(bytes, HD_UNIFIED, HD_IMPL_NOWHERE); }
HD_IMPL_API void *(hd_malloc_pinned)(size_t bytes) { return hd_impl_malloc(bytes, HD_PINNED, HD_IMPL_NOWHERE); }
HD_IMPL_API void (hd_free)(void *p) { hd_impl_free(p, HD_IMPL_NOWHERE); }
HD_IMPL_API void (hd_memcpy)(void *destination, const void *source, size_t bytes) {
    hd_impl_memcpy(destination, source, bytes, HD_IMPL_NOWHERE);
}
HD_IMPL_API void (hd_memset)(void *p, int byte, size_t bytes) { hd_impl_memset(p, byte, bytes, HD_IMPL_NOWHERE); }
// clang-format on

#endif
