#include "stream.h"

#include <stdlib.h>

#include "../../pool.h"
#include "../../process.h"
#include "log.h"
#include "mailbox.h"
#include "operations.h"

// The per-thread handle names another stream in each thread. The legacy stream is ordered with them all.
struct stream *add_stream(struct gpu *gpu, void *native, struct problem *problem) {
    const struct driver_constants *constants = &gpu->driver->constants;
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
        return NULL;
    }
    bool is_legacy = !native || (uintptr_t)native == constants->per_thread_stream;
    stream->gpu = gpu;
    stream->native = native;
    stream->handle = is_legacy ? (void *)constants->legacy_stream : native;
    stream->is_exposed = true;
    pthread_mutex_init(&stream->lock, NULL);
    pthread_mutex_init(&stream->result_lock, NULL);
    lock(LOCK_MEMORY);
    stream->next = gpu->streams;
    gpu->streams = stream;
    unlock(LOCK_MEMORY);
    return stream;
}

struct stream *gpu_default_stream(hd_device *device) { return gpu_of(device)->default_stream; }

// Non-blocking, so that it is as independent of the default queue as on any other device.
struct stream *gpu_new_stream(hd_device *device, struct problem *problem) {
    struct gpu *gpu = gpu_of(device);
    const struct driver *driver = gpu->driver;
    struct visit visit;
    if (!enter_gpu(gpu, &visit, problem)) return NULL;
    struct driver_stream *handle = NULL;
    struct stream *stream = NULL;
    if (succeeded(gpu, driver->call.new_stream(&handle, driver->constants.non_blocking), "make a stream", problem)) {
        stream = add_stream(gpu, handle, problem);
        if (stream) stream->is_owned = true, stream->is_exposed = false;
        else driver->call.free_stream(handle);
    }
    leave_gpu(&visit);
    return stream;
}

struct stream *gpu_wrap_stream(hd_device *device, void *native, struct problem *problem) {
    struct gpu *gpu = gpu_of(device);
    struct visit visit;
    if (!enter_gpu(gpu, &visit, problem)) return NULL;
    struct driver_context *context = NULL;
    bool is_known = succeeded(gpu, gpu->driver->call.stream_context(native, &context), "wrap the stream", problem);
    leave_gpu(&visit);
    if (!is_known) return NULL;
    if (context == gpu->context) return add_stream(gpu, native, problem);
    fail(problem, HD_ERROR_INVALID,
         "hd_queue_wrap: the stream belongs to another GPU or context than the primary context of %s:%d",
         gpu->driver->target, device->properties.index);
    return NULL;
}

void *gpu_native_stream(struct stream *stream) {
    stream->is_exposed = true;
    return stream->native;
}

void gpu_free_stream(struct stream *stream) {
    struct gpu *gpu = stream->gpu;
    lock(LOCK_MEMORY);
    struct stream **link = &gpu->streams;
    while (*link != stream) link = &(*link)->next;
    *link = stream->next;
    unlock(LOCK_MEMORY);

    if (stream->log && gpu->state != GPU_FORKED) free_log(stream->log);
    struct scratch *const parts[] = {
        &stream->channel.on_device, &stream->staging.memory, &stream->arguments, &stream->result_channel.on_device,
        &stream->partials,          &stream->tickets,        &stream->slots};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++) drop_scratch(parts[k]);
    drop_mailbox(&stream->channel.failure);
    drop_mailbox(&stream->result_channel.failure);
    drop_mailbox(&stream->result);
    struct visit visit;
    if (enter_running_gpu(gpu, &visit)) {
        for (int half = 0; half < 2; half++)
            if (stream->staging.drained[half]) gpu->driver->call.free_event(stream->staging.drained[half]);
        if (stream->is_owned) gpu->driver->call.free_stream(stream->handle);
        leave_gpu(&visit);
    }
    free(stream);
}

bool reserve_scratch(struct gpu *gpu, struct scratch *scratch, hd_space space, size_t bytes, struct problem *problem) {
    if (bytes <= scratch->bytes) return true;
    drop_scratch(scratch);
    scratch->start = pool_allocate(gpu->device.pool, space, bytes);
    if (scratch->start) {
        scratch->bytes = bytes;
        return true;
    }
    // After a fault every allocation fails.
    driver_result result = gpu->driver->call.wait_for_context();
    if (result) return refuse(gpu, result, "allocate memory", problem);
    return fail(problem, HD_ERROR_OUT_OF_MEMORY, "%s:%d is out of memory: this work needs %zu bytes of %s memory",
                gpu->driver->target, gpu->device.properties.index, bytes, space == HD_PINNED ? "pinned" : "device");
}

void drop_scratch(struct scratch *scratch) {
    pool_free(scratch->start);
    *scratch = (struct scratch){0};
}
