// Sizes are rounded up to classes, eight to each doubling. Small blocks share a region and a large one has its own.
// A block is live, then retiring until the work queued before its hd_free is done, then free. A region whose blocks are
// all free is kept for reuse, up to a limit.
#include "pool.h"

#include <stdlib.h>

#include "process.h"

enum {
    ALIGNMENT = 256,
    CLASS_BITS = 3,
    CLASS_COUNT = 64 << CLASS_BITS,
    SPACE_COUNT = HD_PINNED + 1,
    SHARED_REGION_BYTES = 128 << 10,
    MAX_UNUSED_BYTES = 512 << 20,
    UNUSED_SHARE = 16,  // and at most this fraction of the device's memory
    RETIRING_SHARE = 4, // past this fraction, waiting for the device is better than taking more
};

struct list {
    struct region *first, *last;
};

struct pool {
    hd_device *device;
    struct list with_room[SPACE_COUNT][CLASS_COUNT]; // regions that have a free block
    struct list unused;                              // regions that have only free blocks, latest first
    size_t unused_bytes, unused_limit, retiring_bytes;
    struct block *retiring, **retiring_end; // oldest first
};

struct pool *new_pool(hd_device *device) {
    struct pool *pool = calloc(1, sizeof *pool);
    if (!pool) return NULL;
    size_t share = device->properties.memory_bytes / UNUSED_SHARE;
    pool->device = device;
    pool->unused_limit = share < MAX_UNUSED_BYTES || device->allocates_slowly ? share : MAX_UNUSED_BYTES;
    pool->retiring_end = &pool->retiring;
    return pool;
}

static void push(struct list *list, struct region *region, enum region_list which) {
    region->links[which].previous = NULL;
    region->links[which].next = list->first;
    if (list->first) list->first->links[which].previous = region;
    else list->last = region;
    list->first = region;
}

static void detach(struct list *list, const struct region *region, enum region_list which) {
    struct region *previous = region->links[which].previous, *next = region->links[which].next;
    if (previous) previous->links[which].next = next;
    if (next) next->links[which].previous = previous;
    if (region == list->first) list->first = next;
    if (region == list->last) list->last = previous;
}

// How many low bits of a count of ALIGNMENT-sized units its class ignores.
static int class_shift(size_t units) {
    return units >> (CLASS_BITS + 1) ? 63 - __builtin_clzll(units) - CLASS_BITS : 0;
}

static struct list *regions_with_room(struct pool *pool, hd_space space, size_t block_bytes) {
    size_t units = block_bytes / ALIGNMENT - 1;
    int shift = class_shift(units);
    return &pool->with_room[space][((size_t)shift << CLASS_BITS) + (units >> shift)];
}

// A block too large to be kept is not rounded to its class, so that the last of a device's memory can be had.
static size_t block_bytes_for(const struct pool *pool, size_t bytes) {
    size_t units = bytes ? (bytes - 1) / ALIGNMENT : 0;
    int shift = bytes > pool->unused_limit ? 0 : class_shift(units);
    return (((units >> shift) + 1) << shift) * ALIGNMENT;
}

static void release_region(struct pool *pool, struct region *region) {
    detach(regions_with_room(pool, region->space, region->block_bytes), region, WITH_ROOM);
    detach(&pool->unused, region, UNUSED);
    pool->unused_bytes -= region_bytes(region);
    unindex_region(region);
    pool->device->backend->release(pool->device, region->space, region->start, region_bytes(region));
    free(region);
}

static void trim(struct pool *pool, size_t limit) {
    while (pool->unused.last && pool->unused_bytes > limit) release_region(pool, pool->unused.last);
}

static void put_block(struct pool *pool, struct block *block) {
    struct region *region = block->region;
    if (!region->free_blocks) push(regions_with_room(pool, region->space, region->block_bytes), region, WITH_ROOM);
    block->next = region->free_blocks;
    region->free_blocks = block;
    if (--region->blocks_taken) return;
    push(&pool->unused, region, UNUSED);
    pool->unused_bytes += region_bytes(region);
}

static void free_retired_blocks(struct pool *pool) {
    if (!pool->retiring) return;
    uint64_t finished = pool->device->backend->finished_work(pool->device, false);
    while (pool->retiring && pool->retiring->mark <= finished) {
        struct block *block = pool->retiring;
        pool->retiring = block->next;
        pool->retiring_bytes -= block->region->block_bytes;
        put_block(pool, block);
        if (!block->region->blocks_taken && region_bytes(block->region) > pool->unused_limit)
            release_region(pool, block->region);
    }
    if (!pool->retiring) pool->retiring_end = &pool->retiring;
    trim(pool, pool->unused_limit);
}

static struct region *add_region(struct pool *pool, hd_space space, size_t block_bytes) {
    const struct backend *backend = pool->device->backend;
    bool may_share = space != HD_UNIFIED || !pool->device->moves_whole_regions;
    size_t count = may_share && block_bytes < SHARED_REGION_BYTES ? SHARED_REGION_BYTES / block_bytes : 1;
    struct region *region = calloc(1, sizeof *region + count * sizeof(struct block));
    if (!region) return NULL;
    region->device = pool->device;
    region->space = space;
    region->block_bytes = block_bytes;
    region->block_count = region->blocks_taken = count;
    region->start = backend->allocate(pool->device, space, region_bytes(region));
    if (!region->start || !index_region(region)) {
        if (region->start) backend->release(pool->device, space, region->start, region_bytes(region));
        free(region);
        return NULL;
    }
    for (size_t k = count; k--;) {
        region->blocks[k].region = region;
        put_block(pool, &region->blocks[k]);
    }
    return region;
}

static void *take_block(struct pool *pool, hd_space space, size_t bytes) {
    size_t block_bytes = block_bytes_for(pool, bytes);
    struct list *list = regions_with_room(pool, space, block_bytes);
    struct region *region = list->first ? list->first : add_region(pool, space, block_bytes);
    if (!region) return NULL;

    struct block *block = region->free_blocks;
    region->free_blocks = block->next;
    if (!region->free_blocks) detach(list, region, WITH_ROOM);
    if (!region->blocks_taken++) {
        detach(&pool->unused, region, UNUSED);
        pool->unused_bytes -= region_bytes(region);
    }
    block->live = true;
    block->bytes = bytes;
    return block_start(block);
}

void *pool_allocate(struct pool *pool, hd_space space, size_t bytes) {
    if (bytes > PTRDIFF_MAX / 2) return NULL;
    lock(LOCK_MEMORY);
    free_retired_blocks(pool);
    bool is_far_ahead = pool->retiring_bytes > pool->device->properties.memory_bytes / RETIRING_SHARE;
    void *p = is_far_ahead ? NULL : take_block(pool, space, bytes);
    if (!p && pool->retiring) {
        unlock(LOCK_MEMORY);
        pool->device->backend->finished_work(pool->device, true);
        lock(LOCK_MEMORY);
        free_retired_blocks(pool);
        p = take_block(pool, space, bytes);
    }
    if (!p) {
        trim(pool, 0);
        p = take_block(pool, space, bytes);
    }
    unlock(LOCK_MEMORY);
    return p;
}

void pool_retire(struct pool *pool, struct block *block) {
    block->live = false;
    block->mark = pool->device->backend->mark_work(pool->device);
    block->next = NULL;
    pool->retiring_bytes += block->region->block_bytes;
    *pool->retiring_end = block;
    pool->retiring_end = &block->next;
    // A GPU's driver waits for the device when it takes memory back, and hd_free must not wait.
    const struct backend *backend = pool->device->backend;
    if (!backend->defers_work || backend->finished_work(pool->device, false) >= block->mark) free_retired_blocks(pool);
}

void pool_free(void *p) {
    if (!p) return;
    lock(LOCK_MEMORY);
    struct block *block = block_at((uintptr_t)p);
    pool_retire(block->region->device->pool, block);
    unlock(LOCK_MEMORY);
}
