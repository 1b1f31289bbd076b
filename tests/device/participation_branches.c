// Lanes that part at a branch take part separately inside it, and together after it.
#include "meetings.h"

static void conditions(hd_mask *seen, uint64_t bits) {
    // An optimiser would like to hoist the call out of both arms.
    if (bits & 1) meet(seen, 0);
    else meet(seen, 1);
    meet(seen, 2);
    // And to thread the jump, which would copy the call between the two tests.
    if (bits & 2) meet(seen, 3);
    meet(seen, 4);
    if (bits & 2) meet(seen, 5);

    bool chosen = bits & 4 ? meet_then(seen, 6, bits & 8) : meet_then(seen, 7, bits & 16);
    if ((chosen && meet_then(seen, 8, bits & 32)) || meet_then(seen, 9, bits & 64)) meet(seen, 10);
    else if (bits & 128 || !meet_then(seen, 11, bits & 256)) meet(seen, 12);
    else meet(seen, 13);
    meet(seen, 14);
}

static void cases(hd_mask *seen, uint64_t bits) {
    switch (bits % 8) {
    case 0: meet(seen, 0); __attribute__((fallthrough));
    case 1:
    case 2:
        meet(seen, 1);
        if (bits & 8) break;
        meet(seen, 2);
        __attribute__((fallthrough));
    default: meet(seen, 3); __attribute__((fallthrough));
    case 5:
        switch (bits >> 4 & 3) {
        case 0: meet(seen, 4); break;
        case 1: meet(seen, 5); return;
        default: break;
        }
        meet(seen, 6);
        break;
    case 6: meet(seen, 7);
    }
    meet(seen, 8);
}

__attribute__((noinline)) static bool leaves_early(hd_mask *seen, int first, uint64_t bits) {
    meet(seen, first);
    if (bits & 1) return true;
    meet(seen, first + 1);
    if (bits & 2) {
        meet(seen, first + 2);
        if (bits & 4) return false;
    }
    return meet_then(seen, first + 3, bits & 8);
}

static void calls(hd_mask *seen, uint64_t bits) {
    bool result = leaves_early(seen, 0, bits);
    meet(seen, 4);
    if (result) leaves_early(seen, 10, bits >> 4);
    else leaves_early(seen, 20, bits >> 4);
    meet(seen, 5);
}

// Both arms are the same instructions on the same operands, and still two calls.
static void identical_arms_stay_apart(long threads) {
    bool *odd = ZEROED(bool, threads);
    hd_mask *seen = ZEROED(hd_mask, threads);
    for (long t = 0; t < threads; t++) odd[t] = scramble(t) % 2;
    hd_launch(1, threads) {
        long t = hd_thread_idx().x;
        if (odd[t]) seen[t] = hd_ballot(1);
        else seen[t] = hd_ballot(1);
    }
    WAIT();
    check_context("identical arms, %ld threads", threads);
    for (long t = 0; t < threads; t++) {
        bool alike[LARGEST_BLOCK];
        for (long other = 0; other < threads; other++) alike[other] = odd[other] == odd[t];
        CHECK_EQUAL(seen[t], lanes_where(alike, threads, t));
    }
    hd_free(odd);
    hd_free(seen);
}

// A call whose result only one branch uses must not sink into it.
static void a_call_stays_before_its_branch(long threads) {
    bool everyone[LARGEST_BLOCK];
    memset(everyone, true, sizeof everyone);
    hd_mask *seen = ZEROED(hd_mask, threads);
    hd_launch(1, threads) {
        hd_mask before = hd_active_mask();
        if (hd_thread_idx().x % 3 == 0) seen[hd_thread_idx().x] = before;
    }
    WAIT();
    check_context("sinking, %ld threads", threads);
    for (long t = 0; t < threads; t += 3) CHECK_EQUAL(seen[t], lanes_where(everyone, threads, t));
    hd_free(seen);
}

int main(void) {
    CHECK_MEETINGS(conditions);
    CHECK_MEETINGS(cases);
    CHECK_MEETINGS(calls);
    for (long k = 0; k < LENGTH(block_sizes); k++) {
        identical_arms_stay_apart(block_sizes[k]);
        a_call_stays_before_its_branch(block_sizes[k]);
    }
    return verdict();
}
