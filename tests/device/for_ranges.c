// hd_for runs each index of its range once, and no other.
#include <limits.h>

#include "device.h"

enum { SLOTS = 4200, STRAY = SLOTS - 1 };

// Counts a visit in the slot of the index's position, or in the last slot if the index is not of the range.
static void visit(int *visits, long i, long lower, long step) {
    unsigned long offset = (unsigned long)i - (unsigned long)lower, slot = offset / (unsigned long)step;
    hd_atomic_add(&visits[offset % (unsigned long)step || slot >= STRAY ? STRAY : slot], 1);
}

static void check_visits(int *visits, long lower, long upper, long step) {
    WAIT();
    int expected[SLOTS] = {0};
    long count = 0;
    for (long i = lower; i < upper;) {
        expected[count++] = 1;
        if (__builtin_add_overflow(i, step, &i)) break;
    }
    check_context("from %ld to %ld by %ld", lower, upper, step);
    CHECK_SAME(visits, expected, SLOTS);
    memset(visits, 0, sizeof expected);
}

static void run_from(int *visits, long lower, long length) {
    long upper = lower + length;
    hd_for(i, lower, upper) visit(visits, i, lower, 1);
    check_visits(visits, lower, upper, 1);
    hd_for(i, lower, upper, 3) visit(visits, i, lower, 3);
    check_visits(visits, lower, upper, 3);
}

static void run_stepped(int *visits, long lower, long upper, long step) {
    hd_for(i, lower, upper, step) visit(visits, i, lower, step);
    check_visits(visits, lower, upper, step);
}

static void every_length_and_start(int *visits) {
    static const long lengths[] = {0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 1000, 4099};
    for (long k = 0; k < LENGTH(lengths); k++) {
        long n = lengths[k];
        hd_for(i, n) visit(visits, i, 0, 1);
        check_visits(visits, 0, n, 1);
        const long starts[] = {0, 5, -20, INT_MAX - 10L, INT_MIN - 10L, UINT_MAX - 10L, LONG_MIN, LONG_MAX - n};
        for (long s = 0; s < LENGTH(starts); s++) {
            run_from(visits, starts[s], n);
            for (long step = 1; step < 200; step = step * 3 - 1) run_stepped(visits, starts[s], starts[s] + n, step);
        }
    }
}

static void empty_and_vast_ranges(int *visits) {
    run_from(visits, 10, -7);
    run_stepped(visits, LONG_MAX, LONG_MIN, 1);
    run_stepped(visits, 1, LONG_MIN, 2);
    run_stepped(visits, LONG_MIN, LONG_MAX, LONG_MAX);
    run_stepped(visits, LONG_MIN, LONG_MAX, 1L << 55);
    run_stepped(visits, -5, LONG_MAX, (1L << 58) + 1);
    run_stepped(visits, LONG_MAX - 1, LONG_MAX, LONG_MAX);
    run_stepped(visits, 0, 1L << 40, 1L << 32);
}

static void bounds_have_any_arithmetic_type(int *visits) {
    unsigned char lower = 250;
    size_t upper = 300;
    hd_for(i, lower, upper) visit(visits, i, 250, 1);
    check_visits(visits, 250, 300, 1);
    hd_for(i, -2.5, 2.5f) visit(visits, i, -2, 1);
    check_visits(visits, -2, 3, 1);
}

static long counted(int *calls, long value) {
    ++*calls;
    return value;
}

static void arguments_are_evaluated_once(int *visits) {
    int calls[3] = {0};
    hd_for(i, counted(&calls[0], 4), counted(&calls[1], 90), counted(&calls[2], 2)) visit(visits, i, 4, 2);
    check_visits(visits, 4, 90, 2);
    CHECK(calls[0] == 1 && calls[1] == 1 && calls[2] == 1);
}

static void continue_ends_the_iteration(void) {
    CHECK_WRITES(long, 100, 100, {
        out[i] = _Generic(i, long: 1, default: -1);
        if (i % 3 == 0) continue;
        for (int k = 0; k < 9; k++) {
            if (k == 1) continue;
            if (k > i % 7) break;
            out[i] += 10;
        }
        switch (i % 4) {
        case 0: continue;
        case 1: break;
        default: out[i] += 1000;
        }
        out[i] += 100;
    });
}

static void a_kernel_is_one_statement(void) {
    int *out = ZEROED(int, 40), skipped = 0;
    for (int round = 0; round < 5; round++)
        if (round % 2)
            hd_for(i, 40) out[i] += round;
        else skipped++;
    WAIT();
    CHECK(out[0] == 4 && out[39] == 4 && skipped == 3);
    hd_free(out);
}

int main(void) {
    int *visits = ZEROED(int, SLOTS);
    every_length_and_start(visits);
    empty_and_vast_ranges(visits);
    bounds_have_any_arithmetic_type(visits);
    arguments_are_evaluated_once(visits);
    hd_free(visits);
    continue_ends_the_iteration();
    a_kernel_is_one_statement();
    return verdict();
}
