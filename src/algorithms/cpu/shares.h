// On the CPU a block is one warp, which streams through its share of a range.
#pragma once

#include <heddle.h>

enum {
    LANES = 32,
    SHARE_BYTES = 32 << 10, // long enough to hide the block's set-up
};

static inline long count_shares(long n, long bytes) { return (n - 1) / (SHARE_BYTES / bytes) + 1; }
static inline long share_start(long bytes) { return hd_block_idx().x * (SHARE_BYTES / bytes); }

static inline long share_end(long n, long bytes) {
    long end = share_start(bytes) + SHARE_BYTES / bytes;
    return end < n ? end : n;
}
