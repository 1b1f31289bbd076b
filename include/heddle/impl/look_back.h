// How a GPU's blocks learn the sum of all earlier tiles within one kernel. Each tile posts its total on a board, and
// the last tile of a group posts the group's, so the sums are those of scan_order.h however the blocks are timed.
//
// A block waits only for tiles with lower numbers, and takes its number when it starts. So whatever it waits for is
// already running, even where blocks run one at a time.
#ifndef HEDDLE_IMPL_LOOK_BACK_H
#define HEDDLE_IMPL_LOOK_BACK_H

#include "../warps.h"
#include "scan_order.h"

// A block has a thread for each part of a group on each level, and a tile has a run for each thread.
enum { HD_IMPL_TILE_THREADS = HD_IMPL_MOST_LEVELS * HD_IMPL_FAN, HD_IMPL_TILE = HD_IMPL_TILE_THREADS * HD_IMPL_FAN };

// It starts as zeros. Word 0 counts the tiles that are taken. Each other word holds 32 bits of a sum below a bit that
// says it is posted, so no fence is needed.
struct hd_impl_board {
    uint64_t *words;
    long tiles;
};

#ifdef HD_IMPL_HDCC
HD_IMPL_INLINE long hd_impl_take_tile(struct hd_impl_board board) {
    hd_shared long tile;
    if (hd_thread_idx().x == 0) tile = (long)__atomic_fetch_add(board.words, 1, __ATOMIC_RELAXED);
    hd_barrier();
    return tile;
}

HD_IMPL_INLINE uint64_t *hd_impl_notice(struct hd_impl_board board, int level, long part, int words) {
    return board.words + 1 + (2 * board.tiles - (2 * board.tiles >> level) + part) * words;
}

HD_IMPL_INLINE void hd_impl_post(struct hd_impl_board board, int level, long part, const void *sum, int words) {
    for (int k = 0; k < words; k++) {
        uint32_t word;
        __builtin_memcpy(&word, (const char *)sum + 4 * k, 4);
        __atomic_store_n(hd_impl_notice(board, level, part, words) + k, UINT64_C(1) << 32 | word, __ATOMIC_RELAXED);
    }
}

HD_IMPL_INLINE void hd_impl_await(struct hd_impl_board board, int level, long part, void *sum, int words) {
    for (int k = 0; k < words; k++) {
        uint64_t posted;
        do posted = __atomic_load_n(hd_impl_notice(board, level, part, words) + k, __ATOMIC_RELAXED);
        while (!posted);
        uint32_t word = (uint32_t)posted;
        __builtin_memcpy((char *)sum + 4 * k, &word, 4);
    }
}

// Defines a function for the whole block, which takes the tile's total from its last thread and gives each level's
// carry. A group's total is posted before any higher level is awaited, or the groups would wait in one long chain.
#define HD_IMPL_DEFINE_LOOK_BACK(function, T)                                                                          \
    HD_IMPL_INLINE const T *function(struct hd_impl_board board, long tile, T total) {                                 \
        hd_shared T earlier[HD_IMPL_FAN][HD_IMPL_MOST_LEVELS], carries[HD_IMPL_MOST_LEVELS];                           \
        unsigned thread = (unsigned)hd_thread_idx().x, place = thread % HD_IMPL_FAN;                                   \
        int level = (int)(thread / HD_IMPL_FAN), words = (int)sizeof(T) / 4;                                           \
        int closed = __builtin_ctzl(~(unsigned long)tile) / HD_IMPL_FAN_BITS;                                          \
        long part = tile >> HD_IMPL_FAN_BITS * level, first = part & -HD_IMPL_FAN;                                     \
        for (int step = 0; step <= closed; step++) {                                                                   \
            if (thread == HD_IMPL_TILE_THREADS - 1) {                                                                  \
                if (step) total = carries[step - 1] + total;                                                           \
                if (step == closed) hd_impl_post(board, step, tile >> HD_IMPL_FAN_BITS * step, &total, words);         \
            }                                                                                                          \
            int highest = step < closed ? step : HD_IMPL_MOST_LEVELS - 1;                                              \
            if (level >= step && level <= highest) {                                                                   \
                T sum = HD_IMPL_NOTHING(T);                                                                            \
                if (first + place < part) hd_impl_await(board, level, first + place, &sum, words);                     \
                earlier[place][level] = sum;                                                                           \
            }                                                                                                          \
            hd_barrier();                                                                                              \
            if ((int)thread >= step && (int)thread <= highest) {                                                       \
                T carry = earlier[0][thread];                                                                          \
                for (int k = 1; k < HD_IMPL_FAN; k++) carry += earlier[k][thread];                                     \
                carries[thread] = carry;                                                                               \
            }                                                                                                          \
            hd_barrier();                                                                                              \
        }                                                                                                              \
        return carries;                                                                                                \
    }
#endif

#endif
