// The host's model of a warp's lanes.
#ifndef TESTS_LANES_H
#define TESTS_LANES_H

#include "device.h"

// Block sizes with full, partial and single warps at every warp size.
static const int block_sizes[] = {1, 7, 32, 33, 40, 64, 96, 130};
enum { LARGEST_BLOCK = 130 };

// The lanes in the warp of `thread` whose entry in `flags` is set. A block has `threads` entries.
static inline hd_mask lanes_where(const bool *flags, long threads, long thread) {
    long width = hd_warp_size(), first = thread - thread % width;
    hd_mask mask = 0;
    for (long lane = 0; lane < width && first + lane < threads; lane++) mask |= (hd_mask)flags[first + lane] << lane;
    return mask;
}

#endif
