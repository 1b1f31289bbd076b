// bar and barrier. A warp arrives when all its lanes that have not exited have come.
#include "run.h"

static enum barrier_kind kind_of(const struct operation *operation) { return operation->variant & ~BARRIER_ALIGNED; }

static void reduce(struct block *block, uint32_t warps, enum barrier_kind kind) {
    unsigned threads = 0, count = 0;
    FOR_EACH_BIT(number, warps) FOR_EACH_BIT(lane, block->warps[number].live) {
        const struct thread *thread = &block->warps[number].threads[lane];
        threads++;
        count += thread->slots[thread->at->c] & 1;
    }
    unsigned result = kind == BARRIER_COUNT ? count : kind == BARRIER_AND ? count == threads : count > 0;
    FOR_EACH_BIT(number, warps) FOR_EACH_BIT(lane, block->warps[number].live) {
        const struct thread *thread = &block->warps[number].threads[lane];
        thread->slots[thread->at->d] = result;
    }
}

static void release_warp(struct warp *warp) {
    warp->at_barrier = 0;
    release(warp, warp->live);
}

static void try_to_open(struct block *block, struct barrier *barrier) {
    if (!barrier->arrived) return;
    if (barrier->threads ? (unsigned)__builtin_popcount(barrier->arrived) * WARP_SIZE < barrier->threads
                         : (block->live & ~barrier->arrived) != 0)
        return;
    if (kind_of(barrier->first) >= BARRIER_COUNT) reduce(block, barrier->waiting, kind_of(barrier->first));
    FOR_EACH_BIT(number, barrier->waiting) release_warp(&block->warps[number]);
    *barrier = (struct barrier){0};
}

__attribute__((noreturn)) static void disagree(struct run *run, const struct operation *other, const char *cause) {
    ptx_fault(run, run->warp->threads[run->lane].at, PTX_BAD_BARRIER, "this barrier meets that of line %u, but %s",
              line_of(run, other), cause);
}

static void check_agreement(struct run *run, const struct operation *mine, const struct operation *other,
                            bool same_place_if_aligned) {
    if (mine == other) return;
    if (same_place_if_aligned && (mine->variant | other->variant) & BARRIER_ALIGNED)
        disagree(run, other, "an aligned barrier must be the same instruction for all");
    if (kind_of(mine) != kind_of(other) && (kind_of(mine) >= BARRIER_COUNT || kind_of(other) >= BARRIER_COUNT))
        disagree(run, other, "they do not make the same reduction");
}

static void try_to_arrive(struct run *run) {
    struct warp *warp = run->warp;
    if (!warp->live || warp->at_barrier != warp->live) return;
    run->lane = __builtin_ctz(warp->live);
    const struct thread *thread = &warp->threads[run->lane];
    const struct operation *operation = thread->at;
    struct barrier *barrier = &warp->block->barriers[(uint32_t)thread->slots[operation->a]];
    uint32_t threads = thread->slots[operation->b];

    if (!barrier->arrived) *barrier = (struct barrier){.first = operation, .threads = threads};
    if (barrier->threads != threads) disagree(run, barrier->first, "their thread counts differ");
    if (barrier->arrived >> warp->number & 1) disagree(run, barrier->first, "its warp has already arrived");
    check_agreement(run, operation, barrier->first, !threads);
    barrier->arrived |= 1u << warp->number;
    if (kind_of(operation) == BARRIER_ARRIVE) release_warp(warp);
    else barrier->waiting |= 1u << warp->number;
    try_to_open(warp->block, barrier);
}

void ptx_arrive_at_barrier(struct run *run) {
    struct warp *warp = run->warp;
    const struct thread *thread = &warp->threads[run->lane];
    const struct operation *operation = thread->at;
    uint32_t number = thread->slots[operation->a], threads = thread->slots[operation->b];
    if (number >= BARRIERS || threads % WARP_SIZE || (!threads && kind_of(operation) == BARRIER_ARRIVE))
        ptx_fault(run, operation, PTX_BAD_BARRIER, "there is no barrier %u with the thread count %u", number, threads);
    if (warp->at_barrier) {
        const struct thread *other = &warp->threads[__builtin_ctz(warp->at_barrier)];
        if ((uint32_t)other->slots[other->at->a] != number || (uint32_t)other->slots[other->at->b] != threads ||
            (kind_of(other->at) == BARRIER_ARRIVE) != (kind_of(operation) == BARRIER_ARRIVE))
            disagree(run, other->at, "the lanes of a warp must use one barrier in one way");
        check_agreement(run, operation, other->at, true);
    }
    warp->at_barrier |= 1u << run->lane;
    try_to_arrive(run);
}

void ptx_excuse_from_barriers(struct run *run) {
    struct block *block = run->warp->block;
    if (run->warp->live) try_to_arrive(run);
    else
        for (unsigned i = 0; i < BARRIERS; i++) try_to_open(block, &block->barriers[i]);
}
