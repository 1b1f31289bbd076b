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
    if (excess && passes > 1) passes = 1, width = excess + LEAST_DIGIT_BITS;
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
    for (; passes; passes--, digit.shift += digit.bits) {
        count_digits(sort, level.side, first, level.end, digit, places);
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

// The rows from `first` up to `index` are home and sorted. The spare row `index` is free, unless it is the one to
// insert.
static inline void insert(struct sort sort, struct columns side, long first, long index) {
    key bits = (key)load_bits(side.keys, index, KEY_BYTES), rank = rank_of(sort, bits);
    if (sort.value_bytes && side.keys == sort.home.keys) move_value(sort, sort.spare, index, side, index);
    long place = index;
    for (; place > first && rank < rank_at(sort, sort.home, place - 1); place--) {
        store_bits(sort.home.keys, place, KEY_BYTES, load_bits(sort.home.keys, place - 1, KEY_BYTES));
        if (sort.value_bytes) move_value(sort, sort.home, place, sort.home, place - 1);
    }
    store_bits(sort.home.keys, place, KEY_BYTES, bits);
    if (sort.value_bytes) move_value(sort, sort.home, place, sort.spare, index);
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
    long at = first;
    for (int depth = 0; depth >= 0;) {
        struct level level = levels[depth];
        if (!level.bits) {
            if (level.side.keys != sort.home.keys) copy_home(sort, at, level.end);
            at = level.end;
        }
        for (; at < level.end && !ties(sort, level, at, at + SHORT_RUN); at++) insert(sort, level.side, first, at);
        if (at == level.end) {
            depth--;
            continue;
        }
        level.end = end_of_ties(sort, level, at);
        level.bits = differing_bits(sort, level, at);
        levels[++depth] = level.bits ? order_top_bits(sort, level, at) : level;
    }
}
