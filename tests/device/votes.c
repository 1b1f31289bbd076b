// Votes count the lanes that take part, and those alone.
#include <math.h>

#include "lanes.h"

struct votes {
    hd_mask active, ballot, uniform, wide, real, pointer;
    long all, any, count, first;
};

__attribute__((noinline)) static struct votes vote(const bool *yes, bool everyone) {
    // Each of these is true or false only by the whole of its value.
    long wide = (long)*yes << 40;
    double real = *yes ? hd_lane() % 2 ? 0.25 : NAN : -0.0;
    hd_mask ballot = hd_ballot(*yes);
    return (struct votes){hd_active_mask(),      ballot,
                          hd_ballot(everyone),   hd_ballot(wide),
                          hd_ballot(real),       hd_ballot(*yes ? yes : NULL),
                          hd_warp_all(wide),     hd_warp_any(real),
                          hd_mask_count(ballot), hd_mask_first(ballot)};
}

static bool pattern(int kind, long t) {
    switch (kind) {
    case 0: return false;
    case 1: return true;
    case 2: return hd_warp_size() - 1 == t % hd_warp_size();
    case 3: return t % hd_warp_size() < 4;
    case 4: return t % 32 < 16;
    default: return scramble(t + 1000L * kind) % 2;
    }
}

static void among_those_that_stay(long threads, int staying_kind, int voting_kind) {
    bool *stays = ZEROED(bool, threads), *yes = ZEROED(bool, threads), everyone = voting_kind % 2;
    struct votes *votes = ZEROED(struct votes, threads);
    for (long t = 0; t < threads; t++) {
        stays[t] = pattern(staying_kind, t);
        yes[t] = pattern(voting_kind, t);
    }
    hd_launch(1, threads) {
        long t = hd_thread_idx().x;
        if (!stays[t]) continue;
        votes[t] = vote(&yes[t], everyone);
    }
    WAIT();
    check_context("%ld threads, patterns %d and %d", threads, staying_kind, voting_kind);
    for (long t = 0; t < threads; t++) {
        hd_mask active = lanes_where(stays, threads, t), ballot = active & lanes_where(yes, threads, t);
        struct votes expected = {active, ballot,           everyone ? active : 0, ballot, ballot,
                                 ballot, ballot == active, ballot != 0,           0,      -1};
        for (int lane = 63; lane >= 0; lane--)
            if (ballot >> lane & 1) expected.count++, expected.first = lane;
        if (!stays[t]) expected = (struct votes){0};
        CHECK_SAME((long *)&votes[t], (long *)&expected, sizeof expected / sizeof(long));
    }
    hd_free(stays);
    hd_free(yes);
    hd_free(votes);
}

static void compaction_keeps_order(void) {
    int *kept = ZEROED(int, 129);
    hd_launch(1, hd_warp_size()) {
        int count = 0;
        for (int value = hd_lane(); value < 128; value += hd_warp_size()) {
            hd_mask keep = hd_ballot(value % 3 == 0), below = ((hd_mask)1 << hd_lane()) - 1;
            if (value % 3 == 0) kept[count + hd_mask_count(keep & below)] = value;
            count += hd_mask_count(keep);
        }
        if (hd_lane() == 0) kept[128] = count;
    }
    WAIT();
    CHECK_EQUAL(kept[128], 43);
    for (int k = 0; k < 43; k++) CHECK_EQUAL(kept[k], 3 * k);
    hd_free(kept);
}

// A vote is the same in all lanes of a warp, but not in all warps of a block.
static void a_vote_steers_a_loop(long threads) {
    long *rounds = ZEROED(long, threads), width = hd_warp_size();
    hd_launch(1, threads) {
        long t = hd_thread_idx().x, left = (long)(scramble(t) % 200), done = 0;
        while (hd_warp_any(left > 0)) left--, done++;
        hd_barrier();
        rounds[t] = done;
    }
    WAIT();
    for (long t = 0; t < threads; t++) {
        uint64_t longest = 0;
        for (long other = t / width * width; other < threads && other / width == t / width; other++)
            if (scramble(other) % 200 > longest) longest = scramble(other) % 200;
        CHECK_EQUAL(rounds[t], longest);
    }
    hd_free(rounds);
}

static void warp_sync_orders_memory(long threads) {
    long *out = ZEROED(long, threads), width = hd_warp_size();
    hd_launch(1, threads) {
        hd_shared long cells[LARGEST_BLOCK];
        long t = hd_thread_idx().x;
        cells[t] = t + 1;
        for (int distance = 1; distance < hd_warp_size(); distance *= 2) {
            hd_warp_sync();
            long below = hd_lane() >= distance ? cells[t - distance] : 0;
            hd_warp_sync();
            cells[t] += below;
        }
        out[t] = cells[t];
    }
    WAIT();
    for (long t = 0; t < threads; t++) CHECK_EQUAL(out[t], (t % width + 1) * (2 * t + 2 - t % width) / 2);
    hd_free(out);
}

static void beside_an_endless_loop(void) {
    long *out = ZEROED(long, 65);
    hd_launch(1, 64) {
        long t = hd_thread_idx().x;
        if (out[64])
            for (;;) out[t]++;
        out[t] = hd_warp_any(hd_lane() == 0);
    }
    WAIT();
    for (long t = 0; t < 64; t++) CHECK_EQUAL(out[t], 1);
    hd_free(out);
}

// Once the first turn is peeled off, the loop's test no longer changes.
static void beside_a_loop_of_two_turns(void) {
    int *out = ZEROED(int, 40 * 32);
    hd_launch(40, 32) {
        int counter = (int)hd_block_idx().x & 63, sum = hd_shfl_xor(hd_lane(), 1) % 2, last = 0;
        for (unsigned char goes_on = 1; goes_on; last = 1) {
            counter += 32;
            if (counter >= 64) goes_on = 0;
        }
        out[hd_global_idx().x] = sum + 2 * last;
    }
    WAIT();
    check_context("a loop of two turns");
    for (int t = 0; t < 40 * 32; t++) CHECK_EQUAL(out[t], 2 + (hd_warp_size() > 1 && t % 2 == 0));
    hd_free(out);
}

int main(void) {
    for (long k = 0; k < LENGTH(block_sizes); k++) {
        for (int staying = 0; staying < 6; staying++)
            for (int voting = 0; voting < 7; voting++) among_those_that_stay(block_sizes[k], staying, voting);
        a_vote_steers_a_loop(block_sizes[k]);
        warp_sync_orders_memory(block_sizes[k]);
    }
    compaction_keeps_order();
    beside_an_endless_loop();
    beside_a_loop_of_two_turns();
    CHECK(hd_mask_count(0) == 0 && hd_mask_count(~(hd_mask)0) == 64);
    CHECK(hd_mask_first(0) == -1 && hd_mask_first((hd_mask)1 << 63) == 63);
    return verdict();
}
