// Values that a thread's own loop carries from turn to turn, in forms that Intel's OpenCL runtime would get wrong.
#include "device.h"

enum { MOST_TURNS = 40, RESULTS = 4 };

// In a block of one thread, that runtime makes vectors of these loops.
static void keep_counters(unsigned *out, unsigned *numbers, int turns, long block) {
    unsigned last = 0, sum = 0;
    for (unsigned char k = 1; k <= turns; k++) last = k; // NOLINT(bugprone-too-small-loop-variable)
    out[0] = last;
    for (short k = 0; k < turns; k++) { // NOLINT(bugprone-too-small-loop-variable)
        last = (unsigned)k;
        sum += numbers[k];
    }
    out[1] = last + sum;
    for (unsigned char k = 0; k < turns; k++) last = block ? last + numbers[k] : k; // NOLINT(bugprone-too-small-*)
    out[2] = last;
    for (int k = 1; k <= turns; k++) {
        sum += last;
        numbers[MOST_TURNS + k] = last = (unsigned)k;
    }
    out[3] = last + sum;
}

// `left` starts the same in every thread, and differs only by a test that the driver moves out of the inner loop.
static long after_invariant_test(int thread, const unsigned *numbers, int turns, int steps, int last_thread) {
    unsigned sum = 1, left = 0;
    for (int k = 0; k < turns; k++) {
        sum += numbers[k];
        for (int step = 1; step < steps; step += 3) {
            if (thread > last_thread) break;
            left = left * 3 + 1;
        }
    }
    return (long)(sum >> 1) << 32 | left;
}

int main(void) {
    unsigned *numbers = ZEROED(unsigned, 2 * MOST_TURNS + 1), *kept = ZEROED(unsigned, RESULTS), expected[RESULTS];
    for (int k = 0; k < MOST_TURNS; k++) numbers[k] = (unsigned)scramble(k);
    for (int turns = 0; turns <= MOST_TURNS; turns++) {
        hd_launch(1, 1) keep_counters(kept, numbers, turns, hd_block_idx().x);
        WAIT();
        keep_counters(expected, numbers, turns, 0);
        check_context("%d turns", turns);
        CHECK_SAME(kept, expected, RESULTS);
        int steps = 50 - turns, last_thread = turns % 6;
        CHECK_VALUES(MOST_TURNS, after_invariant_test((int)i, numbers + i, turns, steps, last_thread));
    }
    return verdict();
}
