// hd_copy_if, hd_unique and hd_reduce_by_key.
#ifndef HEDDLE_IMPL_SELECTION_H
#define HEDDLE_IMPL_SELECTION_H

#include "../collectives.h"
#include "expression_algorithms.h"
#include "look_back.h"
#include "moves.h"
#include "scans.h"

// hd_copy_if's kernel either sets a bit for each element that is kept, and the runtime moves them, or has a board and
// moves them itself, which saves a GPU from reading them twice. It declines a board if its blocks may not wait.
// Objects hold this layout, so it never changes.
struct hd_impl_selection {
    uint16_t *marks;
    struct hd_impl_board board;
    void *state[4]; // the runtime's
};

#ifndef HEDDLE_SERIAL
// Gives whether to launch the kernel for this piece, or to launch it again. Once not, `appended` is set.
HD_IMPL_API bool hd_impl_select(struct hd_impl_work *work, struct hd_impl_selection *selection);

HD_IMPL_API long hd_impl_unique(void *p, long n, int type, const char *file, int line);
HD_IMPL_API long hd_impl_reduce_by_key(void *run_keys, void *run_sums, int sum_type, const void *keys, int key_type,
                                       const void *values, int value_type, long n, const char *file, int line);
#endif

#ifdef HD_IMPL_HDCC
HD_IMPL_DEFINE_LOOK_BACK(hd_impl_count_back, uint32_t)

// A thread has HD_IMPL_FAN elements, a warp apart, and a bit of `kept` for each. A piece has at most 2^30.
HD_IMPL_INLINE long hd_impl_first_of_warp(long tile) {
    return tile * HD_IMPL_TILE + hd_warp_idx() * hd_warp_size() * HD_IMPL_FAN;
}

HD_IMPL_INLINE void hd_impl_mark_kept(uint16_t *marks, long tile, unsigned kept) {
    int width = hd_warp_size(), filled = 0;
    uint64_t bits = 0;
    marks += hd_impl_first_of_warp(tile) / 16;
    for (int k = 0; k < HD_IMPL_FAN; k++) {
        bits |= hd_ballot(kept >> k & 1) << filled;
        if ((filled += width) < 16) continue;
        for (; filled; filled -= 16, bits >>= 16, marks++)
            if (hd_lane() == 0) *marks = (uint16_t)bits;
    }
}

// Word 0 of the board ends as one more than the count of all that are kept.
HD_IMPL_INLINE void hd_impl_move_kept(struct hd_impl_board board, long tile, unsigned kept, void *to, const void *from,
                                      size_t bytes, size_t unit) {
    uint32_t count = (uint32_t)__builtin_popcount(kept), through = hd_block_inclusive_scan(+, count), before = 0;
    const uint32_t *carries = hd_impl_count_back(board, tile, through);
    for (int level = 0; level < hd_impl_levels((1 << 30) / HD_IMPL_TILE - 1); level++) before += carries[level];
    if (tile == board.tiles - 1 && hd_thread_idx().x == HD_IMPL_TILE_THREADS - 1)
        __atomic_store_n(board.words, before + through + 1, __ATOMIC_RELAXED);

    before += hd_shfl(through - count, 0);
    const char *own = (const char *)from + (size_t)(hd_impl_first_of_warp(tile) + hd_lane()) * bytes;
    size_t stride = (size_t)hd_warp_size() * bytes;
    // The elements come from the cache again, small ones four at a time. Holding all would halve the blocks that fit.
#pragma nounroll
    for (int group = 0; group < HD_IMPL_FAN / 4; group++, kept >>= 4, own += 4 * stride) {
        uint64_t held[4] = {0};
        for (unsigned k = 0; k < 4; k++)
            if (bytes <= sizeof *held && kept & 1U << k) hd_impl_move(&held[k], own + k * stride, bytes, unit);
#pragma unroll
        for (unsigned k = 0; k < 4; k++) {
            hd_mask lanes = hd_ballot(kept & 1U << k);
            uint32_t index = before + (uint32_t)hd_mask_count(lanes & ((UINT64_C(1) << hd_lane()) - 1));
            const void *element = bytes <= sizeof *held ? (const void *)&held[k] : own + k * stride;
            if (kept & 1U << k) hd_impl_move((char *)to + index * bytes, element, bytes, unit);
            before += (uint32_t)hd_mask_count(lanes);
        }
    }
}
#elif !defined(HEDDLE_SERIAL)
// So that clangd can read hd_copy_if's kernel.
long hd_impl_take_tile(struct hd_impl_board board), hd_impl_first_of_warp(long tile);
void hd_impl_mark_kept(uint16_t *marks, long tile, unsigned kept);
void hd_impl_move_kept(struct hd_impl_board board, long tile, unsigned kept, void *to, const void *from, size_t bytes,
                       size_t unit);
#endif

#define HD_IMPL_CHECK_COPIES(title, to, from)                                                                          \
    HD_IMPL_STATIC_ASSERT(                                                                                             \
        sizeof(__typeof__(to)) == sizeof(__typeof__(from)) &&                                                          \
            (HD_IMPL_CLASS(to) == HD_IMPL_CLASS(from) || (HD_IMPL_IS_INTEGER(to) && HD_IMPL_IS_INTEGER(from))),        \
        title " copies between elements of one type; convert with hd_transform")

// A whole tile has a loop of its own, whose loads can all be in flight at once.
#define HD_IMPL_TEST_ELEMENTS(name, goes_on, x, ...)                                                                   \
    for (int name##_k = 0; goes_on; name##_k++) {                                                                      \
        HD_IMPL_ELEMENT(x, name##_in + name##_first, name##_k * hd_warp_size());                                       \
        name##_kept |= (unsigned)(bool)(__VA_ARGS__) << name##_k;                                                      \
    }

#define HD_IMPL_COPY_IF(name, destination, source, n, x, ...)                                                          \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_to, destination);                                                                          \
        HD_IMPL_COPY(name##_from, source);                                                                             \
        long name##_n = (long)(n), name = 0;                                                                           \
        HD_IMPL_CHECK_COPIES("hd_copy_if", *name##_to, *name##_from);                                                  \
        HD_IMPL_UNLESS_NEGATIVE("hd_copy_if", name##_n)                                                                \
        HD_IMPL_ON_HOST(struct hd_impl_selection name##_plan = {0}; HD_IMPL_EACH_PIECE(                                \
                            name##_work, "hd_copy_if", __FILE__, __LINE__, name##_n,                                   \
                            HD_IMPL_ANSWERS | HD_IMPL_SHORT_PIECES, HD_IMPL_RANGE(name##_to, HD_IMPL_APPENDS),         \
                            HD_IMPL_RANGE(name##_from, HD_IMPL_READS)) {                                               \
            HD_IMPL_PIECE(name##_in, name##_from, name##_work, 1);                                                     \
            void *name##_out = name##_work.at[0];                                                                      \
            long name##_count = name##_work.count;                                                                     \
            while (hd_impl_select(&name##_work, &name##_plan))                                                         \
                HD_IMPL_LAUNCH(name##_grid, name##_plan.board.tiles, HD_IMPL_TILE_THREADS, 0) {                        \
                    bool name##_moves = hd_impl_blocks_may_wait() && !name##_plan.marks;                               \
                    if (!name##_moves && !name##_plan.marks) continue;                                                 \
                    long name##_tile = name##_moves ? hd_impl_take_tile(name##_plan.board) : hd_impl_block_idx(0);     \
                    long name##_first = hd_impl_first_of_warp(name##_tile) + hd_lane();                                \
                    unsigned name##_kept = 0;                                                                          \
                    if (name##_count - name##_tile * HD_IMPL_TILE >= HD_IMPL_TILE)                                     \
                        HD_IMPL_TEST_ELEMENTS(name, name##_k < HD_IMPL_FAN, x, __VA_ARGS__)                            \
                    else                                                                                               \
                        HD_IMPL_TEST_ELEMENTS(                                                                         \
                            name, name##_k < HD_IMPL_FAN && name##_first + name##_k * hd_warp_size() < name##_count,   \
                            x, __VA_ARGS__)                                                                            \
                    if (!name##_moves) hd_impl_mark_kept(name##_plan.marks, name##_tile, name##_kept);                 \
                    else                                                                                               \
                        hd_impl_move_kept(name##_plan.board, name##_tile, name##_kept, name##_out,                     \
                                          (const void *)name##_in, HD_IMPL_LAYOUT(name##_in));                         \
                }                                                                                                      \
            name += name##_work.appended;                                                                              \
        })                                                                                                             \
        else {                                                                                                         \
            HD_IMPL_AS_KERNEL(name);                                                                                   \
            for (long name##_k = 0; name##_k < name##_n; name##_k++) {                                                 \
                HD_IMPL_ELEMENT(x, name##_from, name##_k);                                                             \
                if ((bool)(__VA_ARGS__))                                                                               \
                    hd_impl_move((void *)(name##_to + name++), (const void *)(name##_from + name##_k),                 \
                                 HD_IMPL_LAYOUT(name##_from));                                                         \
            }                                                                                                          \
        }                                                                                                              \
        name;                                                                                                          \
    })

#define HD_IMPL_UNIQUE(name, p, n)                                                                                     \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n), name = 0;                                                                           \
        HD_IMPL_STATIC_ASSERT(HD_IMPL_CLASS(*name##_p) != HD_IMPL_OTHER, "hd_unique compares numbers or pointers");    \
        HD_IMPL_PRECOMPILED("hd_unique", name##_p, name##_p, name##_n, *name##_p,                                      \
                            name = hd_impl_unique((void *)name##_p, name##_n, HD_IMPL_TYPE(*name##_p), HD_IMPL_HERE))  \
        for (long name##_k = 0; name##_k < name##_n; name##_k++)                                                       \
            if (!name || name##_p[name##_k] != name##_p[name - 1]) name##_p[name++] = name##_p[name##_k];              \
        name;                                                                                                          \
    })

#define HD_IMPL_IS_WIDE(value) (sizeof(__typeof__(value)) > (HD_IMPL_CLASS(value) == HD_IMPL_COMPLEX ? 16 : 8))

#define HD_IMPL_REDUCE_BY_KEY(name, run_keys, run_sums, keys, values, n)                                               \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_firsts, run_keys);                                                                         \
        HD_IMPL_COPY(name##_sums, run_sums);                                                                           \
        HD_IMPL_COPY(name##_keys, keys);                                                                               \
        HD_IMPL_COPY(name##_values, values);                                                                           \
        long name##_n = (long)(n), name = 0;                                                                           \
        HD_IMPL_STATIC_ASSERT(HD_IMPL_CLASS(*name##_keys) != HD_IMPL_OTHER && !HD_IMPL_IS_WIDE(*name##_keys) &&        \
                                  !HD_IMPL_IS_WIDE(*name##_sums + *name##_values),                                     \
                              "hd_reduce_by_key takes numbers or pointers, but no long double or __int128");           \
        HD_IMPL_CHECK_COPIES("hd_reduce_by_key", *name##_firsts, *name##_keys);                                        \
        HD_IMPL_CHECK_SUMS("hd_reduce_by_key", *name##_sums, *name##_values);                                          \
        HD_IMPL_UNLESS_NEGATIVE("hd_reduce_by_key", name##_n)                                                          \
        HD_IMPL_ON_HOST(name = hd_impl_reduce_by_key((void *)name##_firsts, (void *)name##_sums,                       \
                                                     HD_IMPL_TYPE(*name##_sums), (const void *)name##_keys,            \
                                                     HD_IMPL_TYPE(*name##_keys), (const void *)name##_values,          \
                                                     HD_IMPL_TYPE(*name##_values), name##_n, HD_IMPL_HERE))            \
        else for (long name##_k = 0, name##_first; (name##_first = name##_k) < name##_n; name++) {                     \
            __typeof__(*name##_sums) name##_sum = (__typeof__(*name##_sums))name##_values[name##_first];               \
            while (++name##_k < name##_n && name##_keys[name##_k] == name##_keys[name##_first])                        \
                name##_sum = HD_IMPL_WRAPPING_SUM(name##_sum, name##_values[name##_k]);                                \
            name##_firsts[name] = (__typeof__(*name##_firsts))name##_keys[name##_first];                               \
            name##_sums[name] = name##_sum;                                                                            \
        }                                                                                                              \
        name;                                                                                                          \
    })

#endif
