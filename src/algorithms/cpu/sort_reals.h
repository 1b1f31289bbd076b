// Unless it is a NaN or -0.0, a real key can be turned into an integer of the same order, and back. That is worth two
// sweeps, because every pass is then shorter.
#pragma once

#include "sort_together.h"

static const key sign = (key)1 << (8 * sizeof(key) - 1);

static void flip_negatives(key *keys, long n) {
    hd_for(i, n) keys[i] ^= keys[i] & sign ? ~sign : 0;
}

static void sort_reals(struct hd_impl_work *work, struct sort sort, sorter *sort_integers) {
    key *keys = sort.home.keys, signs = 0, shares_rank = 0;
    hd_reduce(|, signs) hd_reduce(|, shares_rank) hd_for(i, sort.n) {
        signs |= keys[i] & sign;
        shares_rank |= keys[i] == sign || (keys[i] & ~sign) > INFINITY_BITS(key);
    }
    if (shares_rank) {
        sort_together(work, sort);
        return;
    }
    // Before the keys change, or a lack of memory would leave them changed.
    if (!reserve_counts(work, &sort)) return;
    if (signs) flip_negatives(keys, sort.n);
    sort_integers(work, sort);
    if (signs) flip_negatives(keys, sort.n);
}
