// The index is an array in order of address. Regions come and go seldom, and lookups are a binary search.
#include "regions.h"

#include <stdlib.h>
#include <string.h>

struct entry {
    uintptr_t start;
    struct region *region;
};

static struct entry *entries;
static size_t count, capacity;

// How many regions start at or before the address.
static size_t rank_of(const void *p) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].start <= (uintptr_t)p) low = middle + 1;
        else high = middle;
    }
    return low;
}

bool index_region(struct region *region) {
    if (count == capacity) {
        struct entry *grown = realloc(entries, (2 * capacity + 64) * sizeof *entries);
        if (!grown) return false;
        entries = grown;
        capacity = 2 * capacity + 64;
    }
    size_t rank = rank_of(region->start);
    memmove(entries + rank + 1, entries + rank, (count++ - rank) * sizeof *entries);
    entries[rank] = (struct entry){(uintptr_t)region->start, region};
    return true;
}

void unindex_region(const struct region *region) {
    size_t rank = rank_of(region->start);
    memmove(entries + rank - 1, entries + rank, (count-- - rank) * sizeof *entries);
}

struct block *block_at(const void *p) {
    size_t rank = rank_of(p);
    if (!rank) return NULL;
    struct region *region = entries[rank - 1].region;
    size_t offset = (uintptr_t)p - (uintptr_t)region->start;
    return offset < region_bytes(region) ? &region->blocks[offset / region->block_bytes] : NULL;
}
