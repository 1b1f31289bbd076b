// One thread's sort of a range. It is ordered by the top bits in which its keys differ: by one digit if it is too large
// for the cache, and else by up to three, lowest first. Each run of keys that tie in those bits is then sorted in the
// same way, or by insertion if it is short.
#pragma once

#include "sort_passes.h"

enum {
    SHORT_RUN = 24,
    LEAST_DIGIT_BITS = 4,
    CACHED_BYTES = 256 << 10,
};

// The keys up to `end` lie on `side`, in order but for their lowest `bits`.
struct level {
    long end;
    int bits;
    struct columns side;
};

static inline bool ties(struct sort sort, struct level level, long a, long b) {
    return b < level.end && bit_width(rank_at(sort, level.side, a) ^ rank_at(sort, level.side, b)) <= level.bits;
}

static inline long end_of_ties(struct sort sort, struct level level, long first) {
    if (ties(sort, level, first, level.end - 1)) return level.end;
    long last = first, step = SHORT_RUN;
    while (ties(sort, level, first, last + step)) last += step, step *= 2;
    for (step = 1L << bit_width(step); step; step /= 2)
        if (ties(sort, level, first, last + step)) last += step;
    return last + 1;
}

// Random keys show at once that they differ in all.
static inline int differing_bits(struct sort sort, struct level level, long first) {
    key differences = 0, rank = rank_at(sort, level.side, first);
    for (long k = first + 1; k < level.end && !(differences >> (level.bits - 1)); k++)
        differences |= rank ^ rank_at(sort, level.side, k);
    return bit_width(differences);
}

// Gives the number of passes, and sets the first one's digit.
static inline int plan_passes(struct sort sort, long count, int bits, struct digit *digit) {
    int count_bits = bit_width(count - 1), widest = count_bits < MOST_DIGIT_BITS ? count_bits : MOST_DIGIT_BITS;
    int excess = bit_width(count * (KEY_BYTES + sort.value_bytes) / CACHED_BYTES), passes = (bits - 1) / widest + 1;
    int width = (bits - 1) / passes + 1;
    // Two passes through the next cache beat three through this one.
    if (excess > (passes == 2 ? 2 : 0) && passes > 1) passes = 1, width = excess + LEAST_DIGIT_BITS;
    else if (passes > 3) passes = 2, width = count_bits / 2 + 3;
    if (width > widest) width = widest;
    *digit = (struct digit){bits > passes * width ? bits - passes * width : 0, width};
    return passes;
}

static inline struct level order_top_bits(struct sort sort, struct level level, long first) {
    long places[MOST_DIGITS];
    struct digit digit;
    int passes = plan_passes(sort, level.end - first, level.bits, &digit);
    level.bits = digit.shift;
    bool is_cached = (level.end - first) * (KEY_BYTES + sort.value_bytes) <= 8 * CACHED_BYTES;
    for (int pass = 0; pass < passes; pass++, digit.shift += digit.bits) {
        count_digits(sort, level.side, first, level.end, digit, places, is_cached && !pass);
        for (long k = 0, next = first; k < 1L << digit.bits; k++) {
            long count = places[k];
            places[k] = next;
            next += count;
        }
        scatter(sort, level.side, first, level.end, digit, places, false);
        level.side = other_side(sort, level.side);
    }
    return level;
}

// The rows from `first` up to `index` are sorted. The value waits in its row of the other side.
static inline void insert(struct sort sort, struct columns side, long first, long index) {
    key bits = (key)load_bits(side.keys, index, KEY_BYTES), rank = rank_of(sort, bits);
    if (sort.value_bytes) move_value(sort, other_side(sort, side), index, side, index);
    long place = index;
    for (; place > first && rank < rank_at(sort, side, place - 1); place--) {
        store_bits(side.keys, place, KEY_BYTES, load_bits(side.keys, place - 1, KEY_BYTES));
        if (sort.value_bytes) move_value(sort, side, place, side, place - 1);
    }
    store_bits(side.keys, place, KEY_BYTES, bits);
    if (sort.value_bytes) move_value(sort, side, place, other_side(sort, side), index);
}

// Gives the start of the next long run of ties that is out of order, or the level's end. All before it is then sorted.
static inline long sort_short_runs(struct sort sort, struct level level, long first) {
    for (long k = first + 1; level.bits && k < level.end; k++) {
        while (k < level.end && rank_at(sort, level.side, k - 1) <= rank_at(sort, level.side, k)) k++;
        if (k == level.end) break;
        if (ties(sort, level, k, k + SHORT_RUN) || (k - SHORT_RUN >= first && ties(sort, level, k - SHORT_RUN, k))) {
            while (k > first && ties(sort, level, k - 1, k)) k--;
            return k;
        }
        insert(sort, level.side, first, k);
    }
    return level.end;
}

static inline void copy_home(struct sort sort, long first, long end) {
    size_t bytes = KEY_BYTES;
    memcpy((char *)sort.home.keys + first * bytes, (char *)sort.spare.keys + first * bytes, (end - first) * bytes);
    if ((bytes = sort.value_bytes))
        memcpy((char *)sort.home.values + first * bytes, (char *)sort.spare.values + first * bytes,
               (end - first) * bytes);
}

// Leaves the rows from `first` to the level's end home and sorted.
static inline void sort_alone(struct sort sort, long first, struct level whole) {
    struct level levels[8 * sizeof(key) / LEAST_DIGIT_BITS + 2];
    levels[0] = whole;
    for (int depth = 0; depth >= 0;) {
        struct level level = levels[depth];
        long next = sort_short_runs(sort, level, first);
        if (level.side.keys != sort.home.keys) copy_home(sort, first, next);
        first = next;
        if (first == level.end) {
            depth--;
            continue;
        }
        level.end = end_of_ties(sort, level, first);
        level.bits = differing_bits(sort, level, first);
        levels[++depth] = order_top_bits(sort, level, first);
    }
}
