// The steps of a radix sort that one thread takes. The including file defines the type `key`, and KEY_BYTES and
// IS_REAL.
#pragma once

#include <string.h>

#include "../sorts.h"

enum {
    MOST_DIGIT_BITS = 11,
    MOST_DIGITS = 1 << MOST_DIGIT_BITS,
    LINE = 64,
};

DEFINE_RANK(rank_of_bits, key)

static inline key rank_of(struct sort sort, key bits) { return rank_of_bits(bits, KEY_BYTES, IS_REAL, (key)sort.zero); }

static inline key rank_at(struct sort sort, struct columns side, long index) {
    return rank_of(sort, (key)load_bits(side.keys, index, KEY_BYTES));
}

static inline int bit_width(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }

static inline struct columns other_side(struct sort sort, struct columns side) {
    return side.keys == sort.home.keys ? sort.spare : sort.home;
}

struct digit {
    int shift, bits;
};

static inline key digit_of(key rank, struct digit digit) { return rank >> digit.shift & (((key)1 << digit.bits) - 1); }

// May fetch the same rows of the other side meanwhile, since a scatter would miss the cache at each line in turn.
static inline void count_digits(struct sort sort, struct columns side, long first, long end, struct digit digit,
                                long *counts, bool warms) {
    enum { STEP = LINE / sizeof(key) };
    struct columns other = other_side(sort, side);
    memset(counts, 0, sizeof *counts << digit.bits);
    long k = first;
    for (; k + STEP <= end; k += STEP) {
        if (warms) {
            __builtin_prefetch((char *)other.keys + k * KEY_BYTES, 1);
            for (size_t at = k * sort.value_bytes; at < (k + STEP) * sort.value_bytes; at += LINE) {
                __builtin_prefetch((char *)side.values + at);
                __builtin_prefetch((char *)other.values + at, 1);
            }
        }
        for (int j = 0; j < STEP; j++) counts[digit_of(rank_at(sort, side, k + j), digit)]++;
    }
    for (; k < end; k++) counts[digit_of(rank_at(sort, side, k), digit)]++;
}

static inline void scatter_rows(struct sort sort, struct columns from, long first, long end, struct digit digit,
                                long *places, bool is_far) {
    struct columns to = other_side(sort, from);
#pragma clang loop unroll_count(2)
    for (long k = first; k < end; k++) {
        key bits = (key)load_bits(from.keys, k, KEY_BYTES);
        long place = places[digit_of(rank_of(sort, bits), digit)]++;
        store_bits(to.keys, place, KEY_BYTES, bits);
        move_value(sort, to, place, from, k);
        if (is_far) __builtin_prefetch((char *)to.keys + place * KEY_BYTES + LINE / 4, 1);
        if (is_far && sort.value_bytes) __builtin_prefetch((char *)to.values + place * sort.value_bytes + LINE / 2, 1);
    }
}

static inline struct sort with_values_of(struct sort sort, size_t bytes) {
    sort.value_bytes = sort.value_unit = bytes;
    return sort;
}

// Moves each row to the next place for its digit on the other side. The common sizes of value get a loop of their own.
static inline void scatter(struct sort sort, struct columns from, long first, long end, struct digit digit,
                           long *places, bool is_far) {
    size_t word = sort.value_bytes == sort.value_unit ? sort.value_bytes : 0;
    if (!sort.value_bytes) scatter_rows(with_values_of(sort, 0), from, first, end, digit, places, is_far);
    else if (word == 4) scatter_rows(with_values_of(sort, 4), from, first, end, digit, places, is_far);
    else if (word == 8) scatter_rows(with_values_of(sort, 8), from, first, end, digit, places, is_far);
    else scatter_rows(sort, from, first, end, digit, places, is_far);
}
