// Atomic additions to arrays, which a target may collect and hand in later only where no thread can tell.
#include "device.h"

enum { N = 40009, OWNERS = 777, ROUNDS = 50 };

// The second array is reached from its middle, by an address that is not aligned.
static void counts_land_in_their_bins(long bins) {
    unsigned *counts = ZEROED(unsigned, bins), *expected_counts = ZEROED(unsigned, bins);
    long *sums = ZEROED(long, bins), *expected_sums = ZEROED(long, bins);
    char *middle = (char *)(sums + bins / 2) + 3;
    hd_for(i, N) {
        long bin = (long)(scramble(i) % bins);
        hd_atomic_add(&counts[bin], 1);
        if (i % 5) hd_atomic_sub((long *)(middle + (bin - bins / 2) * 8 - 3), i << 20);
    }
    WAIT();
    for (long i = 0; i < N; i++) {
        expected_counts[scramble(i) % bins]++;
        if (i % 5) expected_sums[scramble(i) % bins] -= i << 20;
    }
    CHECK_SAME(counts, expected_counts, bins);
    CHECK_SAME(sums, expected_sums, bins);
    hd_free(counts), hd_free(expected_counts), hd_free(sums), hd_free(expected_sums);
}

// Each way of looking at a counter comes after enough additions to have earned a tally.
static void a_thread_sees_its_own_additions(void) {
    int *counts = ZEROED(int, OWNERS), *order = ZEROED(int, OWNERS), *seen = ZEROED(int, OWNERS);
    for (int k = 0; k < OWNERS; k++) order[k] = k;
    for (int way = 0; way < 6; way++) {
        hd_memset(counts, 0, OWNERS * sizeof *counts);
        hd_for(i, OWNERS) {
            for (int round = 0; round < ROUNDS + i % 3; round++) hd_atomic_add(&counts[i], 2);
            if (way == 0) seen[i] = counts[i];
            if (way == 1) seen[i] = counts[order[i]];
            if (way == 2) seen[i] = i % 2 ? counts[i] : 2 * (ROUNDS + (int)i % 3);
            if (way == 3) seen[i] = hd_atomic_exchange(&counts[i], 2 * (ROUNDS + (int)i % 3));
            if (way == 4) memcpy(&seen[i], &counts[i], order[4]);
            if (way == 5) seen[i] = counts[i] = 2 * (ROUNDS + (int)i % 3);
        }
        WAIT();
        check_context("way %d", way);
        for (int k = 0; k < OWNERS; k++) CHECK(seen[k] == 2 * (ROUNDS + k % 3) && counts[k] == seen[k]);
    }
    hd_free(counts), hd_free(order), hd_free(seen);
}

static void a_block_sees_its_additions_after_a_barrier(void) {
    enum { BLOCKS = 20, THREADS = 96, BINS = 8 };
    int *counts = ZEROED(int, BLOCKS *BINS), *seen = ZEROED(int, BLOCKS *THREADS);
    hd_launch(BLOCKS, THREADS) {
        int *own = counts + hd_block_idx().x * BINS;
        long t = hd_thread_idx().x, kept = (long)scramble(t);
        hd_atomic_add(&own[t % BINS], 1);
        hd_barrier();
        seen[hd_global_idx().x] = own[kept & (BINS - 1)];
    }
    WAIT();
    for (int k = 0; k < BLOCKS * THREADS; k++) CHECK_EQUAL(seen[k], THREADS / BINS);
    hd_free(counts), hd_free(seen);
}

static void a_barrier_shows_the_additions_of_those_who_finished(void) {
    enum { THREADS = 256, STAYING = 40, BINS = 4 };
    int *counts = ZEROED(int, BINS), *total = ZEROED(int, 1), *seen = ZEROED(int, STAYING);
    hd_launch(1, THREADS) {
        long t = hd_thread_idx().x;
        if (t >= STAYING) {
            hd_atomic_add(&counts[t % BINS], 1);
            hd_atomic_add(total, 1000);
            continue;
        }
        hd_barrier();
        seen[t] = *total + counts[t % BINS];
    }
    WAIT();
    for (int t = 0; t < STAYING; t++) CHECK_EQUAL(seen[t], 1000 * (THREADS - STAYING) + (THREADS - STAYING) / BINS);
    hd_free(counts), hd_free(total), hd_free(seen);
}

int main(void) {
    for (long bins = 1; bins < 1000000; bins = bins * 70 + 1) counts_land_in_their_bins(bins);
    a_thread_sees_its_own_additions();
    a_block_sees_its_additions_after_a_barrier();
    a_barrier_shows_the_additions_of_those_who_finished();
    return verdict();
}
