// shfl.sync, vote.sync, match.sync and bar.warp.sync: lanes meet when all of a mask that have not exited wait in the
// same kind of instruction with that same mask.
#include "run.h"

static uint32_t lanes_with(const uint64_t values[WARP_SIZE], uint32_t lanes, uint64_t value, unsigned bits) {
    uint32_t found = 0;
    FOR_EACH_BIT(lane, lanes) found |= (uint32_t)!((values[lane] ^ value) & low_bits(bits)) << lane;
    return found;
}

static uint64_t vote(enum meeting kind, const uint64_t values[WARP_SIZE], uint32_t lanes) {
    uint32_t ballot = lanes_with(values, lanes, 1, 1);
    if (kind == MEET_BALLOT) return ballot;
    return kind == MEET_ALL ? ballot == lanes : kind == MEET_ANY ? ballot != 0 : ballot == lanes || !ballot;
}

static uint32_t match(enum meeting kind, const uint64_t values[WARP_SIZE], uint32_t lanes, unsigned lane) {
    bool wide = kind == MEET_MATCH_ANY_64 || kind == MEET_MATCH_ALL_64;
    uint32_t alike = lanes_with(values, lanes, values[lane], wide ? 64 : 32);
    return kind < MEET_MATCH_ALL_32 || alike == lanes ? alike : 0;
}

static void exchange(struct run *run, const uint64_t values[WARP_SIZE], uint32_t lanes, enum meeting kind) {
    uint64_t result = kind >= MEET_ALL ? vote(kind, values, lanes) : 0;
    FOR_EACH_BIT(lane, lanes) {
        const struct thread *thread = &run->warp->threads[lane];
        if (kind < MEET_ALL) {
            int source = shuffle_source(kind, lane, thread->slots[thread->at->b]);
            if (source < 0) source = lane;
            result = lanes >> source & 1 ? values[source] : poison_word(run);
        } else if (kind > MEET_BALLOT) {
            result = match(kind, values, lanes, lane);
        }
        thread->slots[thread->at->d] = result;
    }
}

static bool all_have_come(const struct warp *warp, unsigned lane) {
    return !(warp->masks[lane] & warp->live & ~warp->meeting);
}

static void try_to_meet(struct run *run, unsigned lane) {
    struct warp *warp = run->warp;
    uint32_t mask = warp->masks[lane], lanes = mask & warp->live;
    enum meeting kind = warp->threads[lane].at->variant;
    uint64_t values[WARP_SIZE];
    FOR_EACH_BIT(other, lanes) {
        const struct thread *thread = &warp->threads[other];
        // A lane that waits for something else may yet come. If it does not, that is a deadlock.
        if (warp->masks[other] != mask || thread->at->variant != kind) return;
        values[other] = thread->slots[thread->at->a];
    }
    if (kind != MEET_ONLY) exchange(run, values, lanes, kind);
    warp->meeting &= ~lanes;
    release(warp, lanes);
}

void ptx_meet(struct run *run) {
    struct warp *warp = run->warp;
    const struct thread *thread = &warp->threads[run->lane];
    uint32_t mask = thread->slots[thread->at->c];
    if (!(mask >> run->lane & 1))
        ptx_fault(run, thread->at, PTX_BAD_MASK, "lane %u is not in its member mask 0x%08x", run->lane, mask);
    if (mask & ~warp->present)
        ptx_fault(run, thread->at, PTX_BAD_MASK, "the member mask is 0x%08x, but the warp has only the lanes 0x%08x",
                  mask, warp->present);
    warp->masks[run->lane] = mask;
    warp->meeting |= 1u << run->lane;
    if (all_have_come(warp, run->lane)) try_to_meet(run, run->lane);
}

void ptx_excuse_from_meetings(struct run *run) {
    struct warp *warp = run->warp;
    FOR_EACH_BIT(lane, warp->meeting) {
        if (warp->meeting >> lane & 1 && all_have_come(warp, lane)) try_to_meet(run, lane);
    }
}

static void report_failed_meeting(struct run *run, struct warp *warp) {
    run->warp = warp;
    run->lane = __builtin_ctz(warp->meeting);
    const struct operation *operation = warp->threads[run->lane].at;
    uint32_t mask = warp->masks[run->lane];
    FOR_EACH_BIT(lane, mask & warp->live) {
        const struct operation *other = warp->threads[lane].at;
        if (other->code == OP_BARRIER)
            ptx_fault(run, operation, PTX_DEADLOCK,
                      "deadlock: the member mask 0x%08x names lane %u, which waits at the barrier of line %u", mask,
                      lane, line_of(run, other));
        if (warp->masks[lane] != mask || other->variant != operation->variant)
            ptx_fault(run, operation, PTX_DEADLOCK,
                      "deadlock: the member mask 0x%08x names lane %u, which waits at line %u with the mask 0x%08x%s",
                      mask, lane, line_of(run, other), warp->masks[lane],
                      other->variant == operation->variant ? "" : " in another kind of instruction");
    }
}

void ptx_report_deadlock(struct run *run, struct block *block) {
    FOR_EACH_BIT(number, block->live) {
        if (block->warps[number].meeting) report_failed_meeting(run, &block->warps[number]);
    }
    run->warp = &block->warps[__builtin_ctz(block->live)];
    run->lane = __builtin_ctz(run->warp->live);
    const struct thread *thread = &run->warp->threads[run->lane];
    ptx_fault(run, thread->at, PTX_DEADLOCK, "deadlock: too few threads come to barrier %u",
              (uint32_t)thread->slots[thread->at->a]);
}
