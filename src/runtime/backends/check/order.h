// Which earlier accesses are ordered before those of the running thread.
//
// An access leaves a mark: the time, the thread's rank in its block, and the site, from the high bits down. Time moves
// on with each unit (an iteration or a block), barrier, warp sync and fence, and never goes back, even between kernels.
// So old marks need no clearing, and a time is a mark whose low bits are zero.
#pragma once

#include "check.h"

struct moment {
    uint64_t now;
    uint64_t own;       // `now` with the running thread's rank
    uint64_t tick;      // the lowest bit of the time
    uint64_t rank_mask; // the rank's bits
    int site_bits;
    uint64_t kernel_start, unit_start;
    int64_t next_unit; // the unit that needs no entry in the log, if it starts one tick after the last
    bool leaves_marks, has_fences;
};

extern struct moment moment;

// `leaves_marks` is false if the kernel cannot race.
void prepare_order(bool leaves_marks);

void note_unit(int64_t unit);

static inline void begin_unit(int64_t unit) {
    bool is_regular = moment.now == moment.unit_start && unit == moment.next_unit && !moment.has_fences;
    moment.unit_start = moment.own = moment.now += moment.tick;
    if (!is_regular) note_unit(unit);
    moment.next_unit = unit - 1;
}

static inline void switch_to_thread(uint64_t rank) { moment.own = moment.now | rank << moment.site_bits; }

// A barrier has opened.
void order_block(void);
// The lanes of the warp that starts at thread `first` have met in hd_warp_sync.
void order_lanes(uint64_t first, uint64_t mask);

// The running thread reads atomically what the atomic write with this mark left.
void acquire_from(uint64_t mark);
// It is about to write atomically.
void publish_fenced(void);

bool is_ordered_across_threads(uint64_t mark);

// For a mark of this kernel.
static inline bool is_ordered(uint64_t mark) {
    return (mark >= moment.unit_start && !((mark ^ moment.own) & moment.rank_mask)) || is_ordered_across_threads(mark);
}

static inline uint32_t site_of_mark(uint64_t mark) {
    return (uint32_t)(mark & ((UINT64_C(1) << moment.site_bits) - 1));
}
// Sets the indices of the iteration or thread that left it.
void locate_mark(uint64_t mark, int64_t *index);
