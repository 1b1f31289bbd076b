// The memory that the pools got from back ends, found by address. The records lie apart from the memory, which the
// host may not be able to touch. Everything here needs LOCK_MEMORY.
#pragma once

#include "backend.h"

struct block {
    struct region *region;
    struct block *next; // among the region's free blocks, or the pool's retiring ones
    bool live;
    size_t bytes;  // as asked for, while live
    uint64_t mark; // of the work that may still use it, while retiring
};

// The two lists that a region can be in.
enum region_list { WITH_ROOM, UNUSED, REGION_LIST_COUNT };

// One allocation of a back end, cut into equal blocks.
struct region {
    char *start;
    size_t block_bytes, block_count, blocks_taken;
    hd_device *device;
    hd_space space;
    struct block *free_blocks;
    struct {
        struct region *previous, *next;
    } links[REGION_LIST_COUNT];
    struct block blocks[];
};

static inline size_t region_bytes(const struct region *region) { return region->block_bytes * region->block_count; }

static inline char *block_start(const struct block *block) {
    return block->region->start + (size_t)(block - block->region->blocks) * block->region->block_bytes;
}

// Gives false if the index cannot grow.
bool index_region(struct region *region);
void unindex_region(const struct region *region);

// The block, live or not, that holds the address, or NULL.
struct block *block_at(uintptr_t address);
