// The threads split a range by its top digit into buckets that fit a cache, and each sorts some buckets alone. A bucket
// that would keep one thread busy too long is split again. A launch on the CPU is done when it returns.
#pragma once

#include <heddle.h>

#include "sort_alone.h"

enum {
    SLICE = 16 << 10, // the fewest keys that are worth a thread
    SLICES_PER_THREAD = 2,
    TASKS_PER_THREAD = 16,
    BUCKET_BYTES = 64 << 10,
    LEAST_SPLIT_BITS = 6,
    MOST_SPLITS = 8 * sizeof(key) / LEAST_SPLIT_BITS + 1,
    MOST_STARTS = MOST_SPLITS * (MOST_DIGITS + 1),
};

struct team {
    const struct hd_impl_work *work;
    long most_slices, largest_bucket;
    long (*places)[MOST_DIGITS]; // for each slice
};

// Sets the least key's rank to 0, and gives the bits of the greatest; or 0 if they are in order.
static int survey(struct sort *whole, struct columns side, long first, long end) {
    struct sort sort = *whole;
    key least = rank_at(sort, side, first), greatest = least, is_unsorted = 0;
    hd_reduce(min, least) hd_reduce(max, greatest) hd_reduce(|, is_unsorted) hd_for(k, first + 1, end) {
        key rank = rank_at(sort, side, k);
        least = rank < least ? rank : least;
        greatest = rank > greatest ? rank : greatest;
        is_unsorted |= rank < rank_at(sort, side, k - 1);
    }
    whole->zero += least;
    return is_unsorted ? bit_width(greatest - least) : 0;
}

// Integers that the digit tells apart need only be counted, and written anew.
static void write_buckets(struct sort sort, const long *starts, long buckets, long slices) {
    long length = pieces_of(starts[buckets] - starts[0], slices);
    hd_launch(slices, 1) {
        long low = starts[0] + hd_block_idx().x * length, high = low + length;
        for (long k = 0; k < buckets; k++) {
            long end = starts[k + 1] < high ? starts[k + 1] : high;
            for (long at = starts[k] > low ? starts[k] : low; at < end; at++)
                store_bits(sort.home.keys, at, KEY_BYTES, sort.zero + k);
        }
    }
}

// Sets where each bucket starts, and where the last ends. Gives the side that they are on.
static struct columns split(struct team team, struct sort sort, struct columns side, long first, long end,
                            struct digit digit, long *starts) {
    long slices = (end - first) / SLICE < team.most_slices ? (end - first) / SLICE : team.most_slices;
    long length = pieces_of(end - first, slices);
    hd_launch(slices, 1) {
        long slice = hd_block_idx().x, start = first + slice * length;
        count_digits(sort, side, start, end - start < length ? end : start + length, digit, team.places[slice], false);
    }
    starts[0] = first;
    for (long k = 0, next = first; k < 1L << digit.bits; starts[++k] = next)
        for (long slice = 0; slice < slices; slice++) {
            long count = team.places[slice][k];
            team.places[slice][k] = next;
            next += count;
        }
    if (!IS_REAL && !digit.shift && !sort.value_bytes) {
        write_buckets(sort, starts, 1L << digit.bits, slices);
        return sort.home;
    }
    hd_launch(slices, 1) {
        long slice = hd_block_idx().x, start = first + slice * length;
        scatter(sort, side, start, end - start < length ? end : start + length, digit, team.places[slice], true);
    }
    return other_side(sort, side);
}

// A task has the buckets that start in its share of the keys, however many those are.
static void sort_buckets(struct team team, struct sort sort, struct columns side, const long *starts, long buckets,
                         int bits) {
    long tasks = buckets == 1 ? 1 : team.work->compute_units * TASKS_PER_THREAD;
    long share = pieces_of(starts[buckets] - starts[0], tasks);
    hd_launch(tasks, 1) {
        long low = starts[0] + hd_block_idx().x * share;
        for (long k = 0; k < buckets && starts[k] < low + share; k++)
            if (starts[k] >= low && starts[k + 1] - starts[k] <= team.largest_bucket)
                sort_alone(sort, starts[k], (struct level){starts[k + 1], bits, side});
    }
}

static void sort_range(struct team team, struct sort sort, struct columns side, long first, long end, long *starts) {
    int bits = survey(&sort, side, first, end);
    if (bits && end - first <= team.largest_bucket) {
        sort_buckets(team, sort, side, (long[]){first, end}, 1, bits);
        return;
    }
    if (bits) {
        int width = bit_width((end - first - 1) * (KEY_BYTES + sort.value_bytes) / BUCKET_BYTES);
        if (width < LEAST_SPLIT_BITS) width = LEAST_SPLIT_BITS;
        if (width > MOST_DIGIT_BITS) width = MOST_DIGIT_BITS;
        if (bits <= MOST_DIGIT_BITS) width = bits;
        bits -= width;
        side = split(team, sort, side, first, end, (struct digit){bits, width}, starts);
        if (bits) sort_buckets(team, sort, side, starts, 1L << width, bits);
        for (long k = 0; bits && k < 1L << width; k++)
            if (starts[k + 1] - starts[k] > team.largest_bucket)
                sort_range(team, sort, side, starts[k], starts[k + 1], starts + MOST_DIGITS + 1);
    }
    if (!bits && side.keys != sort.home.keys) hd_impl_bring_home(team.work, sort, first, end - first);
}

static struct team form_team(const struct hd_impl_work *work, long n) {
    struct team team = {work, work->compute_units * SLICES_PER_THREAD, n / (4 * work->compute_units), NULL};
    if (team.largest_bucket < 2 * SLICE) team.largest_bucket = 2 * SLICE;
    if (team.most_slices > n / SLICE) team.most_slices = n / SLICE;
    return team;
}

// The starts of the buckets of each split, then the team's places. Fails as hd_impl_temporary does.
static bool reserve_counts(struct hd_impl_work *work, struct sort *sort) {
    struct team team = form_team(work, sort->n);
    if (sort->counts || sort->n <= team.largest_bucket) return true;
    sort->counts = hd_impl_temporary(work, (MOST_STARTS + team.most_slices * MOST_DIGITS) * sizeof(long));
    return sort->counts != NULL;
}

static void sort_together(struct hd_impl_work *work, struct sort sort) {
    if (!reserve_counts(work, &sort)) return;
    struct team team = form_team(work, sort.n);
    if (sort.counts) team.places = (long (*)[MOST_DIGITS])(sort.counts + MOST_STARTS);
    sort_range(team, sort, sort.home, 0, sort.n, sort.counts);
}
