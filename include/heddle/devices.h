// Devices, their queues, and events. Each host thread has a current queue, at first the default queue of the device
// that HEDDLE_DEVICE chooses. Work in a queue runs in order. Every function is thread-safe, and waits only if it says
// so.
#ifndef HEDDLE_DEVICES_H
#define HEDDLE_DEVICES_H

#include "errors.h"

// Something that runs kernels. It lives as long as the process.
typedef struct hd_device hd_device;
// A line of work for one device.
typedef struct hd_queue hd_queue;
// A point in a queue.
typedef struct hd_event hd_event;

// What a device is, and its limits. Later versions add fields at the end.
typedef struct hd_device_properties {
    const char *backend; // "cpu", "cuda", ...
    const char *name;    // the model
    int warp_size;
    int max_block_threads;
    size_t shared_bytes; // of one block: hd_shared variables and the launch's together
    int compute_units;   // threads of a CPU, multiprocessors of a GPU
    size_t memory_bytes;
    int index;           // among its back end's devices: the 1 of "cuda:1"
    const char *details; // "topic: text" lines for people to read
} hd_device_properties;

// How many devices there are. Here and in the next two, a wrong setting is an error, and then there are none.
HD_IMPL_API int hd_device_count(void);

// The device numbered `k` from 0, or NULL.
HD_IMPL_API hd_device *hd_device_at(int k);

// The device of a name such as "cpu" or "cuda:1", or NULL.
HD_IMPL_API hd_device *hd_device_find(const char *name);

// The device of the current queue. If HEDDLE_DEVICE names one that is missing, an error and NULL.
HD_IMPL_API hd_device *hd_current_device(void);

// A device's properties, valid as long as the process. A NULL device is an error, and gives NULL.
HD_IMPL_API const hd_device_properties *hd_device_info(const hd_device *device);

// The name of the back end numbered `k` from 0, available or not, or NULL after the last.
HD_IMPL_API const char *hd_backend_at(int k);

// Why the back end numbered `k` has no device, or NULL if it has one or there is no such back end.
HD_IMPL_API const char *hd_backend_unavailable(int k);

// The queue that a device always has. A NULL device is an error, and gives NULL.
HD_IMPL_API hd_queue *hd_default_queue(hd_device *device);

// A queue whose work may run beside that of the others. A failure is an error, and gives NULL.
HD_IMPL_API hd_queue *hd_queue_new(hd_device *device);

// Waits for a queue and frees it; NULL is ignored. If it was current, the thread goes back to its first queue.
// Freeing a default queue is an error. A GPU's stream from hd_queue_wrap is not waited for, and keeps its work.
HD_IMPL_API void hd_queue_free(hd_queue *queue);

// This thread's current queue. Fails as hd_current_device does.
HD_IMPL_API hd_queue *hd_current_queue(void);

// Makes `queue` current in this thread, and gives the queue that was. NULL stands for the thread's first queue.
HD_IMPL_API hd_queue *hd_use_queue(hd_queue *queue);

// The vendor's stream behind a queue. The cpu device has none, and gives NULL.
HD_IMPL_API void *hd_queue_native(hd_queue *queue);

// A queue over a vendor's stream, which stays the caller's. On the cpu device, any `stream` but NULL is an error.
HD_IMPL_API hd_queue *hd_queue_wrap(hd_device *device, void *stream);

// Waits for the current queue. Gives HD_OK, or the queue's first error since the last hd_wait().
HD_IMPL_API hd_status hd_wait(void);

// Marks the end of the work now in the current queue. A failure is an error, and gives NULL.
HD_IMPL_API hd_event *hd_event_record(void);

// Makes later work in `queue` wait for `event`. The host does not wait. NULL for either is an error.
HD_IMPL_API void hd_queue_after(hd_queue *queue, hd_event *event);

// Waits for the work before `event`. NULL is an error.
HD_IMPL_API void hd_event_wait(hd_event *event);

// Waits for both events, and gives the device's time from `start` to `end`. NULL, or events of two devices, are an
// error, and give 0.
HD_IMPL_API double hd_event_seconds(hd_event *start, hd_event *end);

// Frees an event, which need not have passed; NULL is ignored.
HD_IMPL_API void hd_event_free(hd_event *event);

// A direct call goes through a macro that adds its place, for error messages.
HD_IMPL_API hd_device *hd_impl_current_device(const char *file, int line);
HD_IMPL_API const hd_device_properties *hd_impl_device_info(const hd_device *device, const char *file, int line);
HD_IMPL_API hd_queue *hd_impl_default_queue(hd_device *device, const char *file, int line);
HD_IMPL_API hd_queue *hd_impl_queue_new(hd_device *device, const char *file, int line);
HD_IMPL_API void hd_impl_queue_free(hd_queue *queue, const char *file, int line);
HD_IMPL_API hd_queue *hd_impl_current_queue(const char *file, int line);
HD_IMPL_API hd_queue *hd_impl_use_queue(hd_queue *queue, const char *file, int line);
HD_IMPL_API void *hd_impl_queue_native(hd_queue *queue, const char *file, int line);
HD_IMPL_API hd_queue *hd_impl_queue_wrap(hd_device *device, void *stream, const char *file, int line);
HD_IMPL_API hd_status hd_impl_wait(const char *file, int line);
HD_IMPL_API hd_event *hd_impl_event_record(const char *file, int line);
HD_IMPL_API void hd_impl_queue_after(hd_queue *queue, hd_event *event, const char *file, int line);
HD_IMPL_API void hd_impl_event_wait(hd_event *event, const char *file, int line);
HD_IMPL_API double hd_impl_event_seconds(hd_event *start, hd_event *end, const char *file, int line);

#define hd_current_device() hd_impl_current_device(HD_IMPL_HERE)
#define hd_device_info(...) hd_impl_device_info(__VA_ARGS__, HD_IMPL_HERE)
#define hd_default_queue(...) hd_impl_default_queue(__VA_ARGS__, HD_IMPL_HERE)
#define hd_queue_new(...) hd_impl_queue_new(__VA_ARGS__, HD_IMPL_HERE)
#define hd_queue_free(...) hd_impl_queue_free(__VA_ARGS__, HD_IMPL_HERE)
#define hd_current_queue() hd_impl_current_queue(HD_IMPL_HERE)
#define hd_use_queue(...) hd_impl_use_queue(__VA_ARGS__, HD_IMPL_HERE)
#define hd_queue_native(...) hd_impl_queue_native(__VA_ARGS__, HD_IMPL_HERE)
#define hd_queue_wrap(...) hd_impl_queue_wrap(__VA_ARGS__, HD_IMPL_HERE)
#define hd_wait() hd_impl_wait(HD_IMPL_HERE)
#define hd_event_record() hd_impl_event_record(HD_IMPL_HERE)
#define hd_queue_after(...) hd_impl_queue_after(__VA_ARGS__, HD_IMPL_HERE)
#define hd_event_wait(...) hd_impl_event_wait(__VA_ARGS__, HD_IMPL_HERE)
#define hd_event_seconds(...) hd_impl_event_seconds(__VA_ARGS__, HD_IMPL_HERE)

#endif
