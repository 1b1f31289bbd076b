// Barriers that differ, shared memory that nothing wrote, and poison.
#include <math.h>

#include "reports.h"

static void wait_here(void) { hd_barrier(); }

static void barriers_must_be_the_same(void) {
    hd_launch(3, 70) {
        if (hd_block_idx().x == 1 && hd_thread_idx().x >= 40) hd_barrier();
        else hd_barrier();
    }
    CHECK_REPORT(ABOVE(3), "barrier", PLACE_ABOVE(2), "block (1, 0, 0), thread (0, 0, 0)", "thread (40, 0, 0)");
    hd_launch(1, 70) {
        if (hd_thread_idx().x % 2) continue;
        for (int round = 0; round < 3; round++) wait_here();
    }
    CHECK_QUIET();
}

static void each_block_starts_unset(float *out) {
    hd_launch(2, 64) {
        hd_shared float cells[64];
        long t = hd_thread_idx().x;
        if (t != 17 || hd_block_idx().x == 1) cells[t] = 1;
        hd_barrier();
        out[hd_global_idx().x] = cells[63 - t];
    }
    CHECK_REPORT(ABOVE(2), "uninitialised", "offset 68", "'cells'", "block (0, 0, 0), thread (46, 0, 0)");
    hd_launch(1, 4, 16) hd_atomic_add((int *)hd_shared_memory() + 1, 1);
    CHECK_REPORT(ABOVE(1), "uninitialised", "the launch's 16 bytes");
}

// The reader runs before the writer or after it.
static void a_missing_barrier_is_a_race(float *out) {
    for (int shift = 1; shift < 64; shift += 31) {
        hd_launch(1, 64) {
            hd_shared float cells[64];
            long t = hd_thread_idx().x;
            cells[t] = 1;
            out[t] = cells[(t + shift) % 64];
        }
        CHECK(hd_wait() != HD_OK && strstr(reported.message, "race") && strstr(reported.message, "'cells'"));
        catch_errors(&reported);
    }
    hd_launch(1, 2) {
        hd_shared float cells[2];
        float early = hd_lane() ? cells[0] : 0;
        hd_warp_sync();
        cells[hd_lane()] = early;
    }
    CHECK_REPORT(ABOVE(4), "uninitialised", "thread (1, 0, 0)");
}

// The lanes that do not jump still meet once in each round.
static void a_goto_may_enter_a_loop(void) {
    hd_mask *seen = ZEROED(hd_mask, 3);
    hd_launch(1, 4) {
        int round = 0, lane = hd_lane();
        if (lane == 3) goto inside;
        for (; round < 3; round++) {
            if (round == lane) continue;
            hd_atomic_or(&seen[round], hd_active_mask());
        inside:
            if (lane == 3) break;
        }
    }
    CHECK_QUIET();
    CHECK_SAME(seen, ((hd_mask[]){6, 5, 3}), 3);
    hd_free(seen);
}

struct padded {
    char tag;
    double value;
    int spare[5];
};
struct pair {
    double first, second;
};
struct small {
    char tag;
    int value;
};
struct bits {
    unsigned low : 3, high : 9;
};

static double second_of(struct pair pair) { return pair.second; }
static int tag_of(struct small small) { return small.tag; }

static void structs_may_be_partly_set(float *out, bool is_set) {
    hd_launch(1, 1) {
        hd_shared struct padded padded[2];
        hd_shared struct pair pair;
        hd_shared struct small small;
        hd_shared struct bits bits;
        if (is_set) padded[0].value = 1;
        pair.second = 2;
        small.tag = 4;
        bits.high = 8;
        bits.low = 0;
        struct padded copy = padded[0];
        padded[1] = padded[0];
        *out = (float)(copy.value + second_of(pair) + tag_of(small) + bits.high + padded[1].value);
    }
    if (!is_set) CHECK_REPORT(ABOVE(4), "uninitialised", "'padded'");
    CHECK_QUIET();
    if (is_set) CHECK_EQUAL(*out, 16);
}

// SROA would load `unset` before the test.
static void loads_are_not_speculated(float *out) {
    hd_launch(1, 8) {
        hd_shared float unset;
        float own = 3, *p = &unset;
        if (hd_thread_idx().x < 8) p = &own;
        out[hd_thread_idx().x] = *p;
    }
    CHECK_QUIET();
    CHECK_EQUAL(out[7], 3);
}

static void poison_shows(float *out) {
    double *fresh = hd_new(double, 3), values[3];
    hd_copy(values, fresh, 3);
    CHECK(isnan(values[0]) && isnan(values[2]));
    CHECK(isnan(hd_eval(((float *)fresh)[3])));
    hd_free(fresh);
    hd_launch(1, 4)
        if (hd_lane() < 3) out[hd_lane()] = hd_shfl_down(1.0f, 1);
    CHECK_QUIET();
    CHECK(out[0] == 1 && out[1] == 1 && isnan(out[2]));
}

int main(void) {
    catch_errors(&reported);
    float *out = ZEROED(float, 128);
    barriers_must_be_the_same();
    each_block_starts_unset(out);
    a_missing_barrier_is_a_race(out);
    a_goto_may_enter_a_loop();
    structs_may_be_partly_set(out, true);
    structs_may_be_partly_set(out, false);
    loads_are_not_speculated(out);
    poison_shows(out);
    hd_free(out);
    return verdict();
}
