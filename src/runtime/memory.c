// The public functions that allocate, free and look up memory.
#include "pool.h"
#include "process.h"
#include "profile/profile.h"
#include "queues.h"
#include "whereabouts.h"

static bool can_allocate(hd_device *device, hd_space space, struct problem *problem) {
    if (space != HD_DEVICE && device->lack_for_sharing)
        return fail(problem, HD_ERROR_DEVICE,
                    "%s:%d has no unified or pinned memory, because it lacks %s; use hd_new and hd_copy",
                    device->properties.backend, device->properties.index, device->lack_for_sharing);
    return !device->backend->prepare || device->backend->prepare(device, problem);
}

void *hd_impl_malloc(size_t bytes, hd_space space, const char *file, int line) {
    struct place place = {file, line};
    struct problem problem;
    hd_queue *queue = current_queue(place);
    if (!queue) return NULL;
    hd_device *device = queue->device;
    void *p = NULL;
    if (device->backend->allocator) p = device->backend->allocator->allocate(space, bytes, place);
    else if (can_allocate(device, space, &problem)) p = pool_allocate(device->pool, space, bytes);
    else report(&problem, place);
    if (profile_is_on && p) profile_memory(device, space, (ptrdiff_t)bytes);
    return p;
}

static void note_free(struct whereabouts found) {
    if (profile_is_on && found.live && !found.offset) profile_memory(found.owner, found.space, -(ptrdiff_t)found.bytes);
}

void hd_impl_free(void *p, const char *file, int line) {
    if (!p) return;
    lock(LOCK_MEMORY);
    struct block *block = block_at((uintptr_t)p);
    struct whereabouts found = describe_block(block, (uintptr_t)p);
    bool right = found.live && !found.offset;
    if (right) pool_retire(found.owner->pool, block);
    unlock(LOCK_MEMORY);
    note_free(found);
    if (right) return;

    struct problem problem;
    struct whereabouts kept = found.owner ? (struct whereabouts){0} : locate((uintptr_t)p);
    if (kept.owner && kept.owner->backend->allocator) {
        note_free(kept);
        if (kept.owner->backend->allocator->free(p, (struct place){file, line}, &problem)) return;
    } else if (found.live)
        fail(&problem, HD_ERROR_INVALID, "hd_free: %p is %zu bytes past the start of an allocation", p, found.offset);
    else if (found.owner) fail(&problem, HD_ERROR_INVALID, "hd_free: %p was already freed", p);
    else fail(&problem, HD_ERROR_INVALID, "hd_free: %p did not come from hd_malloc or hd_new, or was already freed", p);
    report(&problem, (struct place){file, line});
}

hd_space hd_space_of(const void *p) {
    struct whereabouts found = locate((uintptr_t)p);
    return found.live ? found.space : HD_HOST;
}

hd_device *hd_device_of(const void *p) {
    struct whereabouts found = locate((uintptr_t)p);
    return found.live ? found.owner : NULL;
}
