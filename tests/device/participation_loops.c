// Lanes take part together in the same iteration of every loop that is written around a call.
#include "meetings.h"

static void trip_counts_and_continue(hd_mask *seen, uint64_t bits) {
    for (int k = 0; meet_then(seen, k, k < (int)(bits % 7)); meet(seen, 10 + k), k++) {
        if (bits >> (8 + k) & 1) continue;
        meet(seen, 20 + k);
    }
    meet(seen, 30);

    // Two edges lead back to the top, and still it is one loop.
    int k = -1;
    while (++k < 6) {
        meet(seen, 40 + k);
        if (bits >> (16 + k) & 1) continue;
        meet(seen, 50 + k);
    }
}

static int search(hd_mask *seen, int first, uint64_t bits) {
    for (int k = 0; k < 6; k++)
        if ((bits >> 2 * k) % 4 == 0) {
            meet(seen, first + k);
            return k;
        }
    meet(seen, first + 6);
    return -1;
}

// In the graph of branches these calls lie outside their loops; in the source they lie inside.
static void calls_on_the_way_out(hd_mask *seen, uint64_t bits) {
    for (int k = 0;; k++) {
        if (k == 7 || (bits >> 2 * k) % 4 == 0) {
            meet(seen, k);
            if (bits >> 20 & 1) meet(seen, 10 + k);
            break;
        }
    }
    meet(seen, 20);
    if (search(seen, 30, bits >> 24) >= 0) meet(seen, 21);
    for (int round = 0; round < 2; round++) {
        search(seen, 40 + 10 * round, bits >> (40 + round));
        meet(seen, 22 + round);
    }
}

// Jump threading would turn each flag into a break, and move the last call out of its loop or the next one into it.
static void flags(hd_mask *seen, uint64_t bits) {
    bool done = false;
    for (int k = 0; !done; k++)
        if (k == 7 || (bits >> 2 * k) % 4 == 0) {
            done = true;
            meet(seen, k);
        }
    meet(seen, 10);

    bool found = false;
    for (int k = 0; k < 5; k++)
        if ((bits >> (20 + 2 * k)) % 4 == 0) {
            found = true;
            break;
        }
    if (found) meet(seen, 11);
    else meet(seen, 12);
}

// Both loops start at the same instruction.
static void nested_do_loops(hd_mask *seen, uint64_t bits) {
    int outer = 0, inner = 0;
    do {
        do meet(seen, outer * 4 + inner);
        while (++inner < 4 && bits >> (outer * 4 + inner) & 1);
    } while (inner = 0, ++outer < 4 && bits >> (20 + 2 * outer) & 3);
    do {
        if (bits >> 40 & 1) break;
        meet(seen, 20);
    } while (0);
    meet(seen, 21);
}

static void leaving_two_loops(hd_mask *seen, uint64_t bits) {
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 4; i++) {
            int at = j * 4 + i;
            switch (bits >> 4 * at & 15) {
            case 0: meet(seen, at); return;
            case 1:
            case 2: continue;
            case 3: meet(seen, 16 + at); break;
            default: break;
            }
            if ((bits >> 4 * at & 15) > 12) {
                meet(seen, 32 + at);
                break;
            }
            meet(seen, 48 + at);
        }
        meet(seen, 64 + j);
    }
    meet(seen, 70);
}

// Under goto nothing is promised for the lanes that jump, so they meet no more.
static void lanes_that_do_not_jump(hd_mask *seen, uint64_t bits) {
    for (int k = 0; k < 5; k++) {
        if ((bits >> 3 * k) % 8 == 0) goto out;
        meet(seen, k);
    }
    meet(seen, 5);
out:;
}

// The call is the same in every iteration, and the lanes that make it are not.
static void a_call_is_not_hoisted(long threads) {
    long *counts = ZEROED(long, threads), width = hd_warp_size();
    hd_launch(1, threads) {
        long t = hd_thread_idx().x, count = 0;
        for (long k = 0; k <= t % 5; k++) count += hd_mask_count(hd_active_mask());
        counts[t] = count;
    }
    WAIT();
    check_context("hoisting, %ld threads", threads);
    for (long t = 0; t < threads; t++) {
        long expected = 0;
        for (long other = t / width * width; other < threads && other / width == t / width; other++)
            expected += 1 + (other % 5 < t % 5 ? other % 5 : t % 5);
        CHECK_EQUAL(counts[t], expected);
    }
    hd_free(counts);
}

// Each round serves the lanes that share the first lane's key. What they saw is the same within the round only.
static void lanes_leave_in_groups(long threads) {
    hd_mask *groups = ZEROED(hd_mask, threads);
    hd_launch(1, threads) {
        uint64_t key = scramble(hd_thread_idx().x) % 6;
        hd_mask group;
        for (;;)
            if (hd_shfl(key, hd_mask_first(hd_active_mask())) == key) {
                group = hd_active_mask();
                break;
            }
        groups[hd_thread_idx().x] = group;
    }
    WAIT();
    check_context("groups, %ld threads", threads);
    for (long t = 0; t < threads; t++) {
        bool alike[LARGEST_BLOCK];
        for (long other = 0; other < threads; other++) alike[other] = scramble(other) % 6 == scramble(t) % 6;
        CHECK_EQUAL(groups[t], lanes_where(alike, threads, t));
    }
    hd_free(groups);
}

int main(void) {
    CHECK_MEETINGS(trip_counts_and_continue);
    CHECK_MEETINGS(calls_on_the_way_out);
    CHECK_MEETINGS(flags);
    CHECK_MEETINGS(nested_do_loops);
    CHECK_MEETINGS(leaving_two_loops);
    CHECK_MEETINGS(lanes_that_do_not_jump);
    for (long k = 0; k < LENGTH(block_sizes); k++) {
        a_call_is_not_hoisted(block_sizes[k]);
        lanes_leave_in_groups(block_sizes[k]);
    }
    return verdict();
}
