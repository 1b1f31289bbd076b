// Atomic updates of one address, which a target may combine or put off only where no thread can tell.
#include <math.h>

#include "device.h"

enum { N = 10007, BLOCKS = 9, THREADS = 100 };

static void every_operation_on_one_address(void) {
    int *cells = ZEROED(int, 7), expected[7] = {0, 0, -1, 0, 0, 0, 0};
    unsigned *bounds = ZEROED(unsigned, 2), least = UINT32_MAX, greatest = 0;
    cells[2] = -1, bounds[0] = UINT32_MAX;
    hd_for(i, N) {
        int value = (int)scramble(i);
        if (i % 3 == 0) continue;
        hd_atomic_sub(&cells[1], value % 100), hd_atomic_and(&cells[2], value | 0x5555);
        hd_atomic_or(&cells[3], value & 0x5555), hd_atomic_xor(&cells[4], value);
        hd_atomic_min(&cells[5], value), hd_atomic_max(&cells[6], value);
        hd_atomic_min(&bounds[0], (unsigned)value), hd_atomic_max(&bounds[1], (unsigned)value);
        hd_atomic_add(&cells[0], value % 100);
    }
    WAIT();
    for (long i = 0; i < N; i++) {
        int value = (int)scramble(i);
        if (i % 3 == 0) continue;
        expected[0] += value % 100, expected[1] -= value % 100, expected[2] &= value | 0x5555;
        expected[3] |= value & 0x5555, expected[4] ^= value;
        if (value < expected[5]) expected[5] = value;
        if (value > expected[6]) expected[6] = value;
        if ((unsigned)value < least) least = (unsigned)value;
        if ((unsigned)value > greatest) greatest = (unsigned)value;
    }
    CHECK_SAME(cells, expected, 7);
    CHECK(bounds[0] == least && bounds[1] == greatest);
    hd_free(cells);
    hd_free(bounds);
}

static void an_unused_address_is_not_touched(long *absent) {
    long *total = ZEROED(long, 1);
    hd_for(i, N) {
        hd_atomic_add(total, i);
        if (absent) hd_atomic_add(absent, 1);
    }
    WAIT();
    CHECK_EQUAL(*total, N * (N - 1L) / 2);
    hd_free(total);
}

// Each taker gets a run of its own length, and the runs tile the range from both ends.
static void old_values_are_those_of_some_order(void) {
    int *ends = ZEROED(int, 2), *owners = ZEROED(int, 6 * N), total = 0;
    for (int i = 0; i < N; i++) total += scramble(i) % 4 ? 1 + i % 3 : 0;
    ends[1] = 2 * total;
    hd_for(i, N) {
        if (scramble(i) % 4 == 0) continue;
        int length = 1 + (int)i % 3, low = hd_atomic_add(&ends[0], length), high = hd_atomic_sub(&ends[1], length);
        for (int k = 0; k < length; k++) owners[low + k]++, owners[high - 1 - k]++;
    }
    WAIT();
    CHECK(ends[0] == total && ends[1] == total);
    for (int k = 0; k < 6 * N; k++) CHECK_EQUAL(owners[k], k < 2 * total);
    hd_free(ends);
    hd_free(owners);
}

static void float_extremes_ignore_nan(void) {
    float *extremes = ZEROED(float, 2);
    extremes[0] = extremes[1] = NAN;
    hd_for(i, N) {
        float value = i % 7 && i > 100 ? (float)(i % 1000) - 2000 : NAN;
        if (i % 1000 > 2) hd_atomic_min(&extremes[0], value), hd_atomic_max(&extremes[1], value);
    }
    WAIT();
    CHECK(extremes[0] == -1997 && extremes[1] == -1001);
    hd_free(extremes);
}

// Each 1 is lost beside 2^24, unless some are added up first.
static void floats_are_added_one_by_one(void) {
    float *saturated = ZEROED(float, 1);
    double *total = ZEROED(double, 1);
    *saturated = 0x1p24f;
    hd_for(i, N) {
        hd_atomic_add(saturated, 1);
        if (i % 3) hd_atomic_add(total, (double)i);
    }
    WAIT();
    double expected = 0;
    for (long i = 0; i < N; i++) expected += i % 3 ? (double)i : 0;
    CHECK(*saturated == 0x1p24f && *total == expected);
    hd_free(saturated);
    hd_free(total);
}

static void later_reads_see_the_sum(void) {
    int *count = ZEROED(int, 1), *seen = ZEROED(int, THREADS);
    hd_launch(1, THREADS) {
        hd_atomic_add(count, 2);
        hd_barrier();
        seen[hd_thread_idx().x] = *count;
    }
    WAIT();
    for (int t = 0; t < THREADS; t++) CHECK_EQUAL(seen[t], 2 * THREADS);
    CHECK_EQUAL(hd_eval((hd_atomic_add(count, 5), *count)), 2 * THREADS + 5);
    hd_free(count);
    hd_free(seen);
}

static void shared_bins_get_every_lane(void) {
    float *totals = ZEROED(float, 3);
    hd_launch(BLOCKS, THREADS) {
        hd_shared float bins[3];
        long t = hd_thread_idx().x;
        if (t < 3) bins[t] = 0;
        hd_barrier();
        hd_atomic_add(&bins[t % 3], 1.0f);
        hd_barrier();
        if (t < 3) hd_atomic_add(&totals[t], bins[t]);
    }
    WAIT();
    CHECK(totals[0] == 34 * BLOCKS && totals[1] == 33 * BLOCKS && totals[2] == 33 * BLOCKS);
    hd_free(totals);
}

int main(int count, char **words) {
    every_operation_on_one_address();
    an_unused_address_is_not_touched((long *)words[count]);
    old_values_are_those_of_some_order();
    float_extremes_ignore_nan();
    floats_are_added_one_by_one();
    later_reads_see_the_sum();
    shared_bins_get_every_lane();
    return verdict();
}
