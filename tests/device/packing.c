// Lanes that store side by side, each at its rank among the votes.
#include "device.h"

enum { THREADS = 64, BLOCKS = 101, COUNT = BLOCKS * THREADS, GAP = 2 * THREADS };

// Block k keeps about k percent.
static bool is_kept(long i) { return scramble((uint64_t)i) % 100 < (uint64_t)(i / THREADS); }

static int rank_among(hd_mask votes) { return hd_mask_count(votes & (((hd_mask)1 << hd_lane()) - 1)); }

// Every warp has room of its own, in which nothing may change past what it stores. Only those of `stores` do.
static void packs(hd_mask stores) {
    int width = hd_warp_size(), *words = ZEROED(int, COUNT / width * GAP);
    double *reals = ZEROED(double, COUNT / width * GAP);
    hd_launch(BLOCKS, THREADS) {
        long i = hd_global_idx().x;
        int first = (int)(i / hd_warp_size()) * GAP + 1;
        hd_mask votes = hd_ballot(is_kept(i));
        if (is_kept(i) && stores >> hd_lane() & 1) {
            words[first + rank_among(votes)] = (int)i + 1;
            reals[first + rank_among(votes)] = (double)i + 0.5;
        }
    }
    WAIT();
    for (long warp = 0; warp < COUNT / width; warp++) {
        int expected_words[GAP] = {0}, at = 1;
        double expected_reals[GAP] = {0};
        for (long lane = 0, i = warp * width; lane < width; at += is_kept(i), lane++, i++)
            if (is_kept(i) && stores >> lane & 1) expected_words[at] = (int)i + 1, expected_reals[at] = (double)i + 0.5;
        CHECK_SAME(words + warp * GAP, expected_words, GAP);
        CHECK_SAME(reals + warp * GAP, expected_reals, GAP);
    }
    hd_free(words);
    hd_free(reals);
}

// Ranks that are two elements apart only look like packing.
static void spreads(void) {
    int width = hd_warp_size(), (*pairs)[2] = (int (*)[2])ZEROED(int, 2 * THREADS);
    hd_launch(1, width) {
        hd_mask votes = hd_ballot(hd_lane() % 3 == 0);
        if (votes >> hd_lane() & 1) pairs[rank_among(votes)][1] = hd_lane() + 1;
    }
    WAIT();
    for (int k = 0; k < THREADS; k++) {
        CHECK_EQUAL(pairs[k][0], 0);
        CHECK_EQUAL(pairs[k][1], 3 * k < width ? 3 * k + 1 : 0);
    }
    hd_free(pairs);
}

int main(void) {
    packs(~(hd_mask)0);
    packs(~(hd_mask)0x24);
    spreads();
    return verdict();
}
