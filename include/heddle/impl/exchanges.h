// The collectives that need not know a value's type, and the memory in which a block's warps meet.
#ifndef HEDDLE_IMPL_EXCHANGES_H
#define HEDDLE_IMPL_EXCHANGES_H

#include "../warps.h"

HD_IMPL_INLINE unsigned hd_impl_block_threads(void) {
    return (unsigned)(hd_impl_block_dim(0) * hd_impl_block_dim(1) * hd_impl_block_dim(2));
}

HD_IMPL_INLINE void hd_impl_check_source(unsigned long thread, const char *file, int line) {
    if (hd_on_device() && thread >= hd_impl_block_threads())
        hd_impl_invalid("hd_block_broadcast names a thread that the block does not have", file, line);
}

#ifdef HD_IMPL_HDCC
// Up to HD_IMPL_GROUP consecutive threads, or a warp if that is more, have one cell. So the warp size, which a device
// may settle at run time, does not decide how many there are.
enum { HD_IMPL_GROUP = 32, HD_IMPL_CELL_BYTES = 1024 / HD_IMPL_GROUP * sizeof(double _Complex) };

// All calls in a kernel use these two, so each ends with a barrier.
HD_IMPL_INLINE char *hd_impl_cells(void) {
    HD_IMPL_SHARED _Alignas(16) char cells[HD_IMPL_CELL_BYTES];
    return __builtin_assume_aligned(cells, 16);
}

HD_IMPL_INLINE uint32_t *hd_impl_tally(void) {
    HD_IMPL_SHARED uint32_t tally;
    return &tally;
}

// A mask's highest lane; 0 if it has none. It is a float's exponent, because few processors count the zeros of a
// vector. With the next bit cleared, rounding cannot raise it.
HD_IMPL_INLINE unsigned hd_impl_last_lane(hd_mask mask) {
    bool is_high = hd_impl_warp_size() > 32 && mask >> 32;
    uint32_t word = (uint32_t)(is_high ? mask >> 32 : mask) | 1;
    float rounded = (float)(word & ~(word >> 1));
    __builtin_memcpy(&word, &rounded, sizeof word);
    return (word >> 23) - 127 + (is_high ? 32 : 0);
}

HD_IMPL_INLINE hd_mask hd_impl_lanes_below(unsigned count) {
    return count >= 64 ? ~(hd_mask)0 : ((hd_mask)1 << count) - 1;
}

// `lanes >> first & among`, in 32 bits if those are enough.
HD_IMPL_INLINE hd_mask hd_impl_lanes_from(hd_mask lanes, unsigned first, hd_mask among) {
    return hd_impl_warp_size() <= 32 ? (uint32_t)lanes >> first & (uint32_t)among : lanes >> first & among;
}

// A constant at each call: true only if hdcc can prove that all threads of a block get there together.
__attribute__((nothrow)) bool hd_impl_all_arrive(void);

// The lanes that take part, without a vote where they are known.
HD_IMPL_INLINE hd_mask hd_impl_present_lanes(void) {
    unsigned width = (unsigned)hd_impl_warp_size();
    return hd_impl_all_arrive() && hd_impl_block_threads() % width == 0 ? hd_impl_lanes_below(width)
                                                                        : hd_impl_ballot(true);
}

// One lane speaks for its warp.
HD_IMPL_INLINE bool hd_impl_speaks(hd_mask lanes) { return (unsigned)hd_impl_lane() == hd_impl_last_lane(lanes); }

// Any warp may have finished, so each does it.
HD_IMPL_INLINE void hd_impl_clear_tally(bool speaks) {
    if (speaks) __atomic_store_n(hd_impl_tally(), 0, __ATOMIC_RELAXED);
    hd_impl_barrier();
}

HD_IMPL_INLINE int hd_impl_count_votes(bool vote) {
    if (hd_on_host()) return vote;
    uint32_t votes = (uint32_t)hd_mask_count(hd_impl_ballot(vote));
    bool speaks = hd_impl_speaks(hd_impl_present_lanes());
    hd_impl_clear_tally(speaks);
    if (speaks) __atomic_fetch_add(hd_impl_tally(), votes, __ATOMIC_RELAXED);
    hd_impl_barrier();
    votes = *hd_impl_tally();
    hd_impl_barrier();
    return (int)votes;
}

HD_IMPL_INLINE void hd_impl_broadcast_bytes(void *value, size_t bytes, unsigned long thread, const char *file,
                                            int line) {
    if (hd_on_host()) return;
    hd_impl_check_source(thread, file, line);
    bool is_source = hd_impl_warp_idx() * hd_impl_warp_size() + hd_impl_lane() == (int)thread;
    for (size_t done = 0; done < bytes; done += HD_IMPL_CELL_BYTES) {
        size_t piece = bytes - done < HD_IMPL_CELL_BYTES ? bytes - done : HD_IMPL_CELL_BYTES;
        if (is_source) __builtin_memcpy(hd_impl_cells(), (char *)value + done, piece);
        hd_impl_barrier();
        __builtin_memcpy((char *)value + done, hd_impl_cells(), piece);
        hd_impl_barrier();
    }
}

// One round for each distinct value.
HD_IMPL_INLINE hd_mask hd_impl_match_bytes(const void *value, size_t bytes) {
    if (hd_on_host()) return 1;
    hd_mask own = 0;
    for (hd_mask left = hd_impl_present_lanes(); left;) {
        int first = __builtin_ctzll(left);
        bool matches = true;
        for (size_t done = 0; done < bytes; done += 4) {
            uint32_t word = 0;
            __builtin_memcpy(&word, (const char *)value + done, bytes - done < 4 ? bytes - done : 4);
            matches &= word == hd_impl_shuffle32(word, first);
        }
        // Padding that was never written need not equal itself.
        hd_mask same = hd_impl_ballot(matches) | (hd_mask)1 << first;
        own = matches ? same : own;
        left &= ~same;
    }
    return own;
}
#else
#define hd_impl_count_votes(vote) ((int)(vote))
#define hd_impl_broadcast_bytes(value, bytes, ...) hd_impl_check_source(__VA_ARGS__)
#define hd_impl_match_bytes(value, bytes) ((void)(value), (hd_mask)1)
#endif

#endif
