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
static size_t rank_of(uintptr_t address) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].start <= address) low = middle + 1;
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
    size_t rank = rank_of((uintptr_t)region->start);
    memmove(entries + rank + 1, entries + rank, (count++ - rank) * sizeof *entries);
    entries[rank] = (struct entry){(uintptr_t)region->start, region};
    return true;
}

void unindex_region(const struct region *region) {
    size_t rank = rank_of((uintptr_t)region->start);
    memmove(entries + rank - 1, entries + rank, (count-- - rank) * sizeof *entries);
}

struct block *block_at(uintptr_t address) {
    size_t rank = rank_of(address);
    if (!rank) return NULL;
    struct region *region = entries[rank - 1].region;
    size_t offset = address - (uintptr_t)region->start;
    return offset < region_bytes(region) ? &region->blocks[offset / region->block_bytes] : NULL;
}
