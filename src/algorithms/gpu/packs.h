// A GPU reads a range of any element width in aligned packs of 16 bytes, several at a time. The few elements before the
// first pack and after the last are its edges, and go to the first threads.
#pragma once

#include <heddle.h>

#include "../elements.h"

typedef uint32_t pack __attribute__((vector_size(16)));

enum {
    PACK_WORDS = sizeof(pack) / sizeof(uint32_t),
    PACK_BLOCK = 256,
    PACK_BATCH = 4, // loads that each thread has in flight
    // Whole waves, whether a multiprocessor holds 4, 6 or 8 blocks.
    PACK_BLOCKS_PER_UNIT = 24,
};

struct packs {
    const pack *start;
    long count, blocks;
    long head, edges; // counts of elements
};

static inline struct packs find_packs(const void *p, long n, int bytes, int compute_units) {
    long head = (long)(-(uintptr_t)p % sizeof(pack)) / bytes, per_pack = (long)sizeof(pack) / bytes;
    if (head > n) head = n;
    long count = (n - head) / per_pack, blocks = (count - 1) / (PACK_BLOCK * PACK_BATCH) + 1;
    if (blocks > (long)compute_units * PACK_BLOCKS_PER_UNIT) blocks = (long)compute_units * PACK_BLOCKS_PER_UNIT;
    return (struct packs){(const pack *)((const char *)p + head * bytes), count, blocks, head, n - count * per_pack};
}

// The index of this thread's edge element, or -1.
static inline long own_edge(struct packs packs, long n) {
    long thread = hd_global_idx().x;
    if (thread >= packs.edges) return -1;
    return thread < packs.head ? thread : n - packs.edges + thread;
}

// A thread's batch is the packs `at + k * PACK_BLOCK`. Only its last one can be short.
static inline long first_batch(void) { return hd_block_idx().x * (PACK_BLOCK * PACK_BATCH) + hd_thread_idx().x; }
static inline long next_batch(struct packs packs, long at) { return at + packs.blocks * (PACK_BLOCK * PACK_BATCH); }

static inline bool is_whole_batch(struct packs packs, long at) {
    return at + (PACK_BATCH - 1) * PACK_BLOCK < packs.count;
}

static inline void load_batch(pack batch[PACK_BATCH], struct packs packs, long at) {
    for (int k = 0; k < PACK_BATCH; k++) batch[k] = packs.start[at + k * PACK_BLOCK];
}

// Calls function(arguments..., width) with a constant width, so that each gets a loop of its own.
#define BY_WIDTH(bytes, function, ...)                                                                                 \
    ((bytes) == 4   ? function(__VA_ARGS__, 4)                                                                         \
     : (bytes) == 8 ? function(__VA_ARGS__, 8)                                                                         \
     : (bytes) == 2 ? function(__VA_ARGS__, 2)                                                                         \
                    : function(__VA_ARGS__, 1))

// A pack whose elements all have these bits.
static inline pack repeated(uint64_t bits, int bytes) {
    bits *= UINT64_MAX / all_bits(bytes);
    return (pack){(uint32_t)bits, (uint32_t)(bits >> 32), (uint32_t)bits, (uint32_t)(bits >> 32)};
}
