// A radix sort with a pass for each byte, lowest first. Each block counts the digits of its span of tiles, a scan turns
// the counts into places, and the block moves its tiles there. No block waits for another. The including file defines
// the type `key`, and KEY_BYTES, IS_REAL and ROWS, the keys that a thread holds.
#pragma once

#include <heddle.h>

#include "../sorts.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    THREADS = DIGITS,
    // Each warp that ranks keys needs counters of its own, so with narrow warps the others stand by.
    MOST_RANKERS = 8,
    TILE = THREADS * ROWS,
    BLOCKS_PER_UNIT = 12, // several times what a unit holds at once, while the counts stay small beside the keys
};

struct pass {
    struct columns from, to;
    long blocks, span;
    long *places; // for each digit, those of all blocks
    int shift;
};

DEFINE_RANK(rank_of_bits, key)

static inline unsigned digit_of(struct sort sort, struct pass pass, key bits) {
    return (unsigned)(rank_of_bits(bits, sizeof(key), IS_REAL, (key)sort.zero) >> pass.shift) % DIGITS;
}

static inline long end_of_span(struct sort sort, struct pass pass) {
    long end = (hd_block_idx().x + 1) * pass.span;
    return end < sort.n ? end : sort.n;
}

// Loads a thread's keys, which lie `stride` apart. From `left` on they are the highest there is, so that they sort
// last.
static inline void load_keys(struct sort sort, struct pass pass, key *own, long first, int stride, int left) {
    if (KEY_BYTES == sizeof(key) && (ROWS - 1) * stride < left) {
        for (int k = 0; k < ROWS; k++) own[k] = ((const key *)pass.from.keys + first)[k * stride];
        return;
    }
    // One load at a time takes few registers.
    for (int k = 0; k < ROWS; k++) own[k] = 0;
#pragma nounroll
    for (int at = 0; at < ROWS * stride; at += stride) {
        for (int k = 1; k < ROWS; k++) own[k - 1] = own[k];
        own[ROWS - 1] = at < left ? (key)load_bits(pass.from.keys, first + at, KEY_BYTES) : (key)sort.zero - 1;
    }
}

static void count_digits(struct sort sort, struct pass pass) {
    hd_launch(pass.blocks, THREADS) {
        hd_shared uint32_t counts[DIGITS];
        int thread = (int)hd_thread_idx().x;
        counts[thread] = 0;
        hd_barrier();
        for (long first = hd_block_idx().x * pass.span, end = end_of_span(sort, pass); first < end; first += TILE) {
            int left = (end - first < TILE ? (int)(end - first) : TILE) - thread;
            key own[ROWS];
            load_keys(sort, pass, own, first + thread, THREADS, left);
            for (int k = 0; k < ROWS; k++)
                if (k * THREADS < left) hd_atomic_add(&counts[digit_of(sort, pass, own[k])], 1);
        }
        hd_barrier();
        pass.places[thread * pass.blocks + hd_block_idx().x] = counts[thread];
    }
}

// A ballot for each bit takes the same time for any digits, while hd_match_any takes longer the more they differ.
static inline hd_mask lanes_with(unsigned digit) {
    hd_mask others = 0;
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        bool is_clear = !(digit & 1U << bit);
        hd_mask clear = hd_ballot(is_clear);
        others |= is_clear ? ~clear : clear;
    }
    return ~others & UINT64_MAX >> (64 - hd_warp_size());
}

// Gives how many of the warp's earlier keys have this digit, and counts this one.
static inline unsigned rank_in_warp(uint16_t *counts, unsigned digit) {
    hd_mask lanes = lanes_with(digit), below = lanes & ((UINT64_C(1) << hd_lane()) - 1);
    unsigned earlier = counts[digit];
    hd_warp_sync();
    if (!below) counts[digit] = (uint16_t)(earlier + (unsigned)hd_mask_count(lanes));
    hd_warp_sync();
    return earlier + (unsigned)hd_mask_count(below);
}

// A tile is sorted in shared memory first, so that neighbouring threads write neighbouring places.
static void scatter(struct sort sort, struct pass pass) {
    hd_launch(pass.blocks, THREADS) {
        hd_shared uint16_t counts[MOST_RANKERS][DIGITS], origins[TILE];
        hd_shared key sorted[TILE];
        hd_shared long offsets[DIGITS]; // from a place in the tile to one in the array
        int thread = (int)hd_thread_idx().x, width = hd_warp_size(), warp = hd_warp_idx();
        int rankers = THREADS / width < MOST_RANKERS ? THREADS / width : MOST_RANKERS, tile = rankers * width * ROWS;
        bool is_ranker = rankers * width == THREADS || warp < rankers;
        long place = pass.places[thread * pass.blocks + hd_block_idx().x], end = end_of_span(sort, pass);
        for (long first = hd_block_idx().x * pass.span; first < end; first += tile) {
            int length = end - first < tile ? (int)(end - first) : tile;
            // The shift gives 0, but keeps all that follows from this index from being held in registers across tiles.
            int own_first = warp * width * ROWS + hd_lane() + (int)(first >> 62);
            key own[ROWS];
            unsigned ranks[ROWS] = {0};
            load_keys(sort, pass, own, first + own_first, width, length - own_first);
            for (int k = 0; k < rankers; k++) counts[k][thread] = 0;
            hd_barrier();
#pragma unroll
            for (int k = 0; k < ROWS; k++) {
                if (!is_ranker) break;
                // Without this false dependence, ptxas starts all ballots at once, in twice the registers.
                unsigned nothing = k < 2 ? 0 : ranks[k - 2] >> (15 + DIGIT_BITS);
                unsigned digit = digit_of(sort, pass, own[k] + nothing);
                ranks[k] = rank_in_warp(counts[warp], digit) << DIGIT_BITS | digit;
            }
            hd_barrier();

            unsigned total = 0;
            for (int k = 0; k < rankers; k++) total += counts[k][thread];
            unsigned start = hd_block_exclusive_scan(+, total);
            offsets[thread] = place - start;
            place += total;
            for (int k = 0; k < rankers; k++) {
                unsigned count = counts[k][thread];
                counts[k][thread] = (uint16_t)start;
                start += count;
            }
            hd_barrier();

#pragma unroll
            for (int k = 0; k < ROWS; k++) {
                if (!is_ranker) break;
                unsigned at = counts[warp][ranks[k] % DIGITS] + ranks[k] / DIGITS;
                sorted[at] = own[k];
                if (sort.value_bytes) origins[at] = (uint16_t)(own_first + k * width);
            }
            hd_barrier();
            if (!sort.value_bytes && KEY_BYTES == sizeof(key) && length == TILE) {
                for (int k = 0; k < ROWS; k++) {
                    key bits = sorted[thread + k * THREADS];
                    ((key *)pass.to.keys + thread + k * THREADS)[offsets[digit_of(sort, pass, bits)]] = bits;
                }
                continue;
            }
#pragma nounroll
            for (int at = thread; at < length; at += THREADS) {
                long to = offsets[digit_of(sort, pass, sorted[at])] + at;
                store_bits(pass.to.keys, to, KEY_BYTES, sorted[at]);
                if (sort.value_bytes) move_value(sort, pass.to, to, pass.from, first + origins[at]);
            }
        }
    }
}

static void sort_by_passes(struct hd_impl_work *work, struct sort sort) {
    long span = pieces_of(sort.n, (long)work->compute_units * BLOCKS_PER_UNIT * TILE) * TILE;
    struct pass pass = {sort.home, sort.spare, pieces_of(sort.n, span), span, NULL, 0};
    if (!(pass.places = hd_impl_temporary(work, offsets_bytes(pass.blocks * DIGITS)))) return;
    for (; pass.shift < 8 * sort.key_bytes; pass.shift += DIGIT_BITS) {
        count_digits(sort, pass);
        hd_impl_make_offsets(work, pass.places, pass.blocks * DIGITS);
        scatter(sort, pass);
        struct columns emptied = pass.from;
        pass.from = pass.to;
        pass.to = emptied;
    }
    if (pass.from.keys != sort.home.keys) hd_impl_bring_home(work, sort, 0, sort.n);
}
