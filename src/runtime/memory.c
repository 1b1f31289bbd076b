// The public memory functions: argument checks in front of the pool and the back end.
#include "pool.h"
#include "process.h"
#include "queues.h"

// What was known of an address at one moment.
struct whereabouts {
    hd_device *owner; // NULL outside the pools
    hd_space space;
    bool live;
    size_t offset, bytes; // in and of its allocation
};

// Needs LOCK_MEMORY.
static struct whereabouts describe(const struct block *block, uintptr_t address) {
    if (!block) return (struct whereabouts){.space = HD_HOST};
    size_t offset = address - (uintptr_t)block_start(block);
    return (struct whereabouts){block->region->device, block->region->space, block->live, offset, block->bytes};
}

static struct whereabouts locate(uintptr_t address) {
    lock(LOCK_MEMORY);
    struct whereabouts found = describe(block_at(address), address);
    unlock(LOCK_MEMORY);
    return found;
}

void *hd_impl_malloc(size_t bytes, hd_space space, const char *file, int line) {
    hd_queue *queue = current_queue((struct place){file, line});
    return queue ? pool_allocate(queue->device->pool, space, bytes) : NULL;
}

void hd_impl_free(void *p, const char *file, int line) {
    if (!p) return;
    lock(LOCK_MEMORY);
    struct block *block = block_at((uintptr_t)p);
    struct whereabouts found = describe(block, (uintptr_t)p);
    bool right = found.live && !found.offset;
    if (right) pool_retire(found.owner->pool, block);
    unlock(LOCK_MEMORY);
    if (right) return;

    struct problem problem;
    if (found.live)
        fail(&problem, HD_ERROR_INVALID, "hd_free: %p is %zu bytes past the start of an allocation", p, found.offset);
    else if (found.owner) fail(&problem, HD_ERROR_INVALID, "hd_free: %p was already freed", p);
    else fail(&problem, HD_ERROR_INVALID, "hd_free: %p did not come from hd_malloc or hd_new, or was already freed", p);
    report(&problem, (struct place){file, line});
}

hd_space hd_space_of(const void *p) {
    struct whereabouts found = locate((uintptr_t)p);
    return found.live ? found.space : HD_HOST;
}

hd_queue *hd_impl_queue_for(const void *p) {
    hd_device *owner = locate((uintptr_t)p).owner;
    if (!owner) return unordered_queue();
    hd_queue *queue = current_queue(NOWHERE);
    return queue && queue->device == owner ? queue : owner->default_queue;
}

// `role` names the argument, as in "hd_memcpy: the source".
static bool check_range(const void *p, size_t bytes, const char *role, struct problem *problem) {
    if (!p) return fail(problem, HD_ERROR_INVALID, "%s is NULL", role);
    if (bytes > PTRDIFF_MAX)
        return fail(problem, HD_ERROR_INVALID, "%s cannot hold %zu bytes; is the size negative?", role, bytes);
    struct whereabouts found = locate((uintptr_t)p);
    if (!found.owner) return true;
    if (!found.live) return fail(problem, HD_ERROR_INVALID, "%s, %p, lies in freed memory", role, p);
    if (found.offset + bytes <= found.bytes) return true;
    return fail(problem, HD_ERROR_INVALID, "%s is out of bounds: %zu bytes at offset %zu of an allocation of %zu", role,
                bytes, found.offset, found.bytes);
}

void hd_impl_memcpy(void *destination, const void *source, size_t bytes, const char *file, int line) {
    struct place place = {file, line};
    struct problem problem;
    hd_queue *queue = current_queue(place);
    if (!queue || !bytes) return;
    if (!check_range(destination, bytes, "hd_memcpy: the destination", &problem) ||
        !check_range(source, bytes, "hd_memcpy: the source", &problem) ||
        !queue->device->backend->copy(queue->stream, destination, source, bytes, &problem))
        report(&problem, place);
}

void hd_impl_memset(void *p, int byte, size_t bytes, const char *file, int line) {
    struct place place = {file, line};
    struct problem problem;
    hd_queue *queue = current_queue(place);
    if (!queue || !bytes) return;
    if (!check_range(p, bytes, "hd_memset: the destination", &problem) ||
        !queue->device->backend->fill(queue->stream, p, byte, bytes, &problem))
        report(&problem, place);
}
