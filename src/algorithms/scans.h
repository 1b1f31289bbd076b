// A scan of one piece, in the shape that suits its device.
#pragma once

#include <heddle/impl/look_back.h>
#include <heddle/impl/work.h>

#include "elements.h"

struct scan {
    void *to;
    const void *from;
    long first, n; // the piece starts at element `first` of the whole
    int to_type, from_type;
    bool is_exclusive;
};

HIDDEN void hd_impl_cpu_scan_integers(struct scan scan, int threads);
HIDDEN void hd_impl_cpu_scan_floating(struct scan scan, int threads);

// Goes on from the tiles that earlier pieces posted on the board.
HIDDEN void hd_impl_gpu_scan(struct scan scan, struct hd_impl_board board);

static inline long pieces_of(long n, long length) { return (n + length - 1) / length; }

static inline size_t board_bytes(long tiles, int sum_bytes) {
    return sizeof(uint64_t) * (1 + 2 * (size_t)tiles * (size_t)(sum_bytes / 4));
}

// Another algorithm's exclusive scan, in place. Its `n` counts are followed by room for a board, and take this in all.
static inline size_t offsets_bytes(long n) {
    return sizeof(long) * (size_t)n + board_bytes(pieces_of(n, HD_IMPL_TILE), sizeof(long));
}
HIDDEN void hd_impl_make_offsets(const struct hd_impl_work *work, long *counts, long n);

static inline bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    return (uintptr_t)a - (uintptr_t)b < b_bytes || (uintptr_t)b - (uintptr_t)a < a_bytes;
}

// With its sign extended.
static inline uint64_t load_integer(const void *p, long index, int type) {
    uint64_t sign = type_class(type) == HD_IMPL_SIGNED ? sign_bit(type_bytes(type)) : 0;
    return (load_bits(p, index, type_bytes(type)) ^ sign) - sign;
}

static inline bool is_scan_of(struct scan scan, int bytes) {
    return type_bytes(scan.to_type) == bytes && type_bytes(scan.from_type) == bytes;
}
