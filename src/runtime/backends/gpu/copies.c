// Copies and fills. Device memory at either end is this GPU's, unless the other end is.
#include <string.h>

#include "../../whereabouts.h"
#include "operations.h"
#include "wait.h"

enum { STAGING_HALF_BYTES = 256 << 10, STAGING_ALIGNMENT = 64, SMALL_COPY_BYTES = 64 << 10 };

static bool queued(struct stream *stream, driver_result result, const char *task, struct problem *problem) {
    if (!result) stream->submitted++;
    return succeeded(stream->gpu, result, task, problem);
}

bool copy_bytes(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem) {
    return queued(stream,
                  stream->gpu->driver->call.copy((device_address)to, (device_address)from, bytes, stream->handle),
                  "copy", problem);
}

bool fill_bytes(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem) {
    return queued(stream, stream->gpu->driver->call.fill((device_address)p, (unsigned char)byte, bytes, stream->handle),
                  "fill memory", problem);
}

static bool switch_halves(struct stream *stream, struct problem *problem) {
    const struct driver *driver = stream->gpu->driver;
    struct staging *staging = &stream->staging;
    struct driver_event **leaving = &staging->drained[staging->half], *entering = staging->drained[!staging->half];
    driver_result result = *leaving ? 0 : driver->call.new_event(leaving, driver->constants.untimed);
    if (!result) result = driver->call.record_event(*leaving, stream->handle);
    if (!result && entering) result = driver->call.wait_for_event(entering);
    if (!result) staging->half = !staging->half, staging->used = 0;
    return succeeded(stream->gpu, result, "copy", problem);
}

static bool prepare_staging(struct stream *stream, struct problem *problem) {
    return reserve_scratch(stream->gpu, &stream->staging.memory, HD_PINNED, 2 * STAGING_HALF_BYTES, problem);
}

bool upload(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem) {
    struct staging *staging = &stream->staging;
    if (!prepare_staging(stream, problem)) return false;
    for (size_t done = 0, part; done < bytes; done += part) {
        part = bytes - done < STAGING_HALF_BYTES ? bytes - done : STAGING_HALF_BYTES;
        if (staging->used + part > STAGING_HALF_BYTES && !switch_halves(stream, problem)) return false;
        char *stage = staging->memory.start + staging->half * STAGING_HALF_BYTES + staging->used;
        staging->used += (part + STAGING_ALIGNMENT - 1) / STAGING_ALIGNMENT * STAGING_ALIGNMENT;
        memcpy(stage, (const char *)from + done, part);
        if (!copy_bytes(stream, (char *)to + done, stage, part, problem)) return false;
    }
    return true;
}

// One end of a copy. To the driver, the memory of another back end or family is ordinary host memory.
static struct whereabouts find_end(const struct gpu *gpu, const void *p) {
    struct whereabouts end = locate((uintptr_t)p);
    if (!end.owner || end.owner->backend != gpu->device.backend) return (struct whereabouts){.space = HD_HOST};
    if (end.space != HD_DEVICE && gpu_of(end.owner)->family != gpu->family)
        return (struct whereabouts){.space = HD_HOST};
    if (end.space == HD_UNIFIED && !gpu_of(end.owner)->concurrent_managed_access) end.space = HD_PINNED;
    return end;
}

static bool lies_on_host(struct whereabouts end) { return end.space == HD_HOST || end.space == HD_PINNED; }

static bool copy_between_gpus(struct stream *stream, void *to, hd_device *receiver, const void *from, hd_device *sender,
                              size_t bytes, struct problem *problem) {
    if (!gpu_prepare(receiver, problem) || !gpu_prepare(sender, problem)) return false;
    driver_result result =
        stream->gpu->driver->call.copy_between((device_address)to, gpu_of(receiver)->context, (device_address)from,
                                               gpu_of(sender)->context, bytes, stream->handle);
    return queued(stream, result, "copy between two GPUs", problem);
}

// The driver's copy is undefined for ranges that overlap.
static bool move_bytes(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem) {
    if ((uintptr_t)to - (uintptr_t)from >= bytes && (uintptr_t)from - (uintptr_t)to >= bytes)
        return copy_bytes(stream, to, from, bytes, problem);
    struct scratch between = {0};
    bool is_queued = reserve_scratch(stream->gpu, &between, HD_DEVICE, bytes, problem) &&
                     copy_bytes(stream, between.start, from, bytes, problem) &&
                     copy_bytes(stream, to, between.start, bytes, problem);
    drop_scratch(&between);
    return is_queued;
}

bool gpu_copy(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem) {
    struct whereabouts target = find_end(stream->gpu, to), source = find_end(stream->gpu, from);
    if (lies_on_host(target) && lies_on_host(source)) {
        enum outcome outcome = finish_stream(stream, problem);
        start_timing(stream);
        if (outcome != WORK_LOST) memmove(to, from, bytes);
        end_timing(stream);
        return outcome == ALL_WELL;
    }
    struct visit visit;
    if (!enter_gpu(stream->gpu, &visit, problem)) return abandon_work(stream, problem);
    bool is_staged = source.space == HD_HOST && bytes <= SMALL_COPY_BYTES, is_queued;
    if (!is_staged) start_timing(stream);
    if (is_staged) {
        pthread_mutex_lock(&stream->lock);
        is_queued = prepare_staging(stream, problem);
        start_timing(stream);
        is_queued = is_queued && upload(stream, to, from, bytes, problem);
        pthread_mutex_unlock(&stream->lock);
    } else if (target.space == HD_DEVICE && source.space == HD_DEVICE && target.owner != source.owner)
        is_queued = copy_between_gpus(stream, to, target.owner, from, source.owner, bytes, problem);
    else is_queued = move_bytes(stream, to, from, bytes, problem);
    end_timing(stream);
    leave_gpu(&visit);
    if (!is_queued) return abandon_work(stream, problem);
    // The driver does not promise to be done with ordinary memory on return.
    if (is_staged || (target.space != HD_HOST && source.space != HD_HOST)) return true;
    return finish_stream(stream, problem) == ALL_WELL;
}

bool gpu_fill(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem) {
    if (lies_on_host(find_end(stream->gpu, p))) {
        enum outcome outcome = finish_stream(stream, problem);
        start_timing(stream);
        if (outcome != WORK_LOST) memset(p, byte, bytes);
        end_timing(stream);
        return outcome == ALL_WELL;
    }
    struct visit visit;
    if (!enter_gpu(stream->gpu, &visit, problem)) return abandon_work(stream, problem);
    start_timing(stream);
    bool is_queued = fill_bytes(stream, p, byte, bytes, problem);
    end_timing(stream);
    leave_gpu(&visit);
    return is_queued || abandon_work(stream, problem);
}
