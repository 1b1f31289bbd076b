// Races, each beside the same kernel with the order that it lacks.
#include <stdatomic.h>

#include "reports.h"

enum { N = 256, BLOCKS = 8, THREADS = 96 };

static void between_iterations(int *a) {
    hd_for(i, 10, 50, 4) {
        int next = a[i + 4];
        a[i] = next;
    }
    CHECK_REPORT(ABOVE(3), "race at offset 184 of the 1024 bytes of unified", "a write at", PLACE_ABOVE(2),
                 "by index 46 and a read here, at index 42");
    hd_for(i, 1, N) a[i] = a[i - 1];
    CHECK_REPORT(ABOVE(1), "race", "a read at", "by index 255 and a write here, at index 254");
    hd_for(j, 5)
        hd_for(i, 7) a[j * 7 + i - 10 * (j == 3 && i == 2)] = 1;
    CHECK_REPORT(ABOVE(1), "race", "by index (3, 2) and a write here, at index (1, 6)");
    long total = 0;
    hd_reduce(+, total) hd_for(i, 5000) total += i == 4321 || i == 77 ? ++*a : 1;
    CHECK_REPORT(ABOVE(1), "race", "by index 4321", "at index 77");
    int **indirect = ZEROED(int *, 1);
    *indirect = a;
    hd_for(i, N - 1) (*indirect)[i] = a[i + 1];
    CHECK_REPORT(ABOVE(1), "race");
    hd_free(indirect);
}

static void to_the_byte(int *a) {
    char *bytes = (char *)a;
    hd_for(i, N) bytes[i] = 1;
    hd_for(i, N) a[i] += 1;
    CHECK_QUIET();
    long *wide = hd_new(long, 2);
    hd_for(i, 2)
        if (i) wide[1] = 0;
        else ((char *)wide)[13] = 1;
    CHECK_REPORT(ABOVE(1), "race at offset 13");
    hd_free(wide);
}

static void atomics_race_only_with_plain_accesses(int *a) {
    hd_for(i, N) hd_atomic_add(a, 1);
    hd_for(i, N)
        for (int seen = *a, guess = seen + 1; seen != guess;) guess = seen, seen = hd_atomic_cas(a, guess, guess + 1);
    CHECK_QUIET();
    for (long odd = 0; odd < N; odd += N - 1) {
        hd_for(i, N) {
            if (i == odd) *a = 0;
            hd_atomic_add(a, 1);
        }
        CHECK_REPORT(ABOVE(odd ? 2 : 3), "race", "an atomic write", "a write");
    }
    hd_launch(1, THREADS) {
        hd_shared int count;
        if (hd_thread_idx().x == 0) count = 0;
        hd_barrier();
        hd_atomic_add(&count, 1);
        if (hd_thread_idx().x == 0) *a = count;
    }
    CHECK_REPORT(ABOVE(2), "race", "'count'", "an atomic write at", PLACE_ABOVE(3));
}

static void a_barrier_orders_a_block(int *a, int missing) {
    hd_launch(BLOCKS, THREADS) {
        hd_shared int cells[THREADS];
        long t = hd_thread_idx().x;
        cells[t] = 0;
        hd_barrier();
        int other = cells[THREADS - 1 - t];
        if (missing != 1) hd_barrier();
        cells[t] = other + 1;
        if (t == 5) a[hd_block_idx().x] = 1;
        hd_barrier();
        if (t == 90) a[hd_block_idx().x + (missing == 2)]++;
    }
    if (missing == 1) CHECK_REPORT(ABOVE(7), "race", "'cells'", PLACE_ABOVE(5), "thread (48, 0, 0)", "thread (47, 0");
    if (missing == 2) CHECK_REPORT(ABOVE(3), "race", "by block (7, 0, 0), thread (5, 0, 0)", "in block (6, 0, 0)");
    CHECK_QUIET();
}

// The last reader to run is also the writer, so one record of a read would not do.
static void any_reader_counts(int *a) {
    for (int writer = 0; writer < hd_warp_size(); writer += hd_warp_size() - 1) {
        hd_launch(1, hd_warp_size()) {
            int value = hd_shfl(*a, 0);
            if (hd_lane() == writer) *a = value;
        }
        CHECK_REPORT(ABOVE(2), "race", "a read at", PLACE_ABOVE(3));
    }
}

static void a_warp_sync_orders_those_who_take_part(int *a, long stays_away, long distance) {
    hd_launch(1, 2L * hd_warp_size()) {
        long t = hd_thread_idx().x;
        a[t] = 1;
        if (t != stays_away) hd_warp_sync();
        a[N / 2 + t] = hd_ballot(1) ? a[t ^ distance] : 0;
    }
    if (stays_away >= 0 || distance >= hd_warp_size()) CHECK_REPORT(distance > 1 ? ABOVE(4) : ABOVE(2), "race");
    CHECK_QUIET();
}

static void warp_syncs_chain(int *a) {
    hd_launch(1, 3) {
        int lane = hd_lane();
        if (lane == 0) a[0] = 1;
        if (lane != 2) hd_warp_sync();
        if (lane != 0) hd_warp_sync();
        if (lane == 2) a[0]++;
    }
    CHECK_QUIET();
}

enum style { ONE_FENCES, ALL_FENCE, RELEASES, NO_FENCE, EARLY_FENCE, NO_BARRIER, STYLES };

static void the_last_block_adds_up(enum style style) {
    int *parts = hd_new(int, BLOCKS *THREADS), *done = ZEROED(int, 2);
    hd_launch(BLOCKS, THREADS) {
        hd_shared bool is_last;
        long t = hd_thread_idx().x;
        if (style == EARLY_FENCE) hd_fence(), hd_barrier();
        parts[hd_global_idx().x] = 1;
        if (style == ALL_FENCE) hd_fence();
        if (style != NO_BARRIER) hd_barrier();
        if (t == 0 && (style == ONE_FENCES || style == NO_BARRIER)) hd_fence();
        if (t == 0)
            is_last =
                (style == RELEASES ? atomic_fetch_add((atomic_int *)done, 1) : hd_atomic_add(done, 1)) == BLOCKS - 1;
        hd_barrier();
        for (int block = 0; is_last && block < BLOCKS; block++) hd_atomic_add(done + 1, parts[block * THREADS + t]);
    }
    check_context("style %d", style);
    if (style >= NO_FENCE) CHECK_REPORT(ABOVE(3), "race", "a write at", PLACE_ABOVE(11));
    CHECK_QUIET();
    if (style < NO_FENCE) CHECK_EQUAL(done[1], BLOCKS * THREADS);
    hd_free(parts);
    hd_free(done);
}

// Groups hand their sums on, so the last reader is ordered after the writers only by way of others.
static void fences_chain(int *a) {
    int *tickets = ZEROED(int, 17);
    long total = 0;
    hd_reduce(+, total) hd_for(i, N) {
        a[i] = 1;
        hd_fence();
        if (hd_atomic_add(&tickets[i % 16], 1) != N / 16 - 1) continue;
        hd_fence();
        if (hd_atomic_add(&tickets[16], 1) != 15) continue;
        hd_fence();
        for (int k = 0; k < N; k++) total += a[k];
    }
    CHECK_QUIET();
    CHECK_EQUAL(total, N);
    hd_for(i, N) {
        a[i] = 1;
        hd_fence();
        hd_atomic_add(&tickets[i % 16], 0);
        if (i == 200) a[N - 1] = 0;
        if (i == 250) a[N - 2] = 0;
    }
    CHECK_REPORT(ABOVE(2), "race", "by index 254", "at index 250");
    hd_free(tickets);
}

int main(void) {
    catch_errors(&reported);
    int *a = hd_new_unified(int, N);
    hd_memset(a, 0, N * sizeof *a);
    between_iterations(a);
    to_the_byte(a);
    atomics_race_only_with_plain_accesses(a);
    for (int missing = 0; missing < 3; missing++) a_barrier_orders_a_block(a, missing);
    for (int style = 0; style < STYLES; style++) the_last_block_adds_up(style);
    check_context("warps");
    fences_chain(a);
    any_reader_counts(a);
    a_warp_sync_orders_those_who_take_part(a, -1, 1);
    a_warp_sync_orders_those_who_take_part(a, 2, 1);
    a_warp_sync_orders_those_who_take_part(a, -1, hd_warp_size());
    warp_syncs_chain(a);
    hd_free(a);
    return verdict();
}
