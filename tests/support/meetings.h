// Checks who takes part in warp calls. A scenario is a function of one thread's random bits, which calls meet() with a
// number that stands for the call's place in the source and the iteration of every loop around it. The host runs it
// thread by thread, and the lanes that name the same number are those that the device must report.
#ifndef TESTS_MEETINGS_H
#define TESTS_MEETINGS_H

#include "lanes.h"

enum { MEETINGS = 128 };

static inline void meet(hd_mask *seen, int meeting) {
    hd_host_only seen[meeting] = 1;
    hd_device_only seen[meeting] = hd_active_mask();
}

// As meet, for use in an expression.
static inline bool meet_then(hd_mask *seen, int meeting, bool value) {
    meet(seen, meeting);
    return value;
}

// The rounds go from lanes that all differ to lanes that all agree, since a vector may take a path of its own then.
enum { ROUNDS = 12 };
static inline uint64_t bits_of(long thread, int round) { return scramble((thread >> round / 3 * 2) + 1000L * round); }

static inline void check_meetings(const hd_mask *seen, long threads, int round, void (*scenario)(hd_mask *, uint64_t)) {
    static bool reached[MEETINGS][LARGEST_BLOCK];
    for (long t = 0; t < threads; t++) {
        hd_mask alone[MEETINGS] = {0};
        scenario(alone, bits_of(t, round));
        for (int m = 0; m < MEETINGS; m++) reached[m][t] = alone[m];
    }
    for (long t = 0; t < threads; t++) {
        hd_mask expected[MEETINGS];
        for (int m = 0; m < MEETINGS; m++) expected[m] = reached[m][t] ? lanes_where(reached[m], threads, t) : 0;
        CHECK_SAME(seen + t * MEETINGS, expected, MEETINGS);
    }
}

#define CHECK_MEETINGS(scenario)                                                                                       \
    for (long size = 0; size < LENGTH(block_sizes); size++)                                                            \
        for (int round = 0; round < ROUNDS; round++) {                                                                 \
            hd_mask *seen = ZEROED(hd_mask, block_sizes[size] * MEETINGS);                                             \
            hd_launch(1, block_sizes[size]) {                                                                          \
                scenario(seen + hd_thread_idx().x * MEETINGS, bits_of(hd_thread_idx().x, round));                      \
            }                                                                                                          \
            WAIT();                                                                                                    \
            check_context(#scenario ", %d threads, round %d", block_sizes[size], round);                               \
            check_meetings(seen, block_sizes[size], round, scenario);                                                  \
            hd_free(seen);                                                                                             \
        }

#endif
