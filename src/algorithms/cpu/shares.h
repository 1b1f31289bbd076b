// On the CPU a block is one warp, which streams through its share of a range.
#pragma once

#include <heddle.h>

enum {
    LANES = 32,
    SHARE_BYTES = 64 << 10, // long enough to hide the block's set-up
    // A share is read at several places at once, which keeps more of the processor's prefetches in flight. On one core
    // of an AMD EPYC (Zen 3), counting 64 MiB took 2.8 ms as one stream and 2.0 to 2.2 ms as four.
    STREAMS = 4,
};

static inline long count_shares(long n, long bytes) { return (n - 1) / (SHARE_BYTES / bytes) + 1; }
static inline long share_start(long bytes) { return hd_block_idx().x * (SHARE_BYTES / bytes); }

static inline long share_end(long n, long bytes) {
    long end = share_start(bytes) + SHARE_BYTES / bytes;
    return end < n ? end : n;
}

// Of each stream, in whole vectors. What is left of the share follows the last.
static inline long stream_length(long start, long end) { return (end - start) / (STREAMS * LANES) * LANES; }
