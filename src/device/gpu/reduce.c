// Combines partial results within the one launch, in the order that every device keeps. Results climb a tree in device
// memory: each block leaves its own and takes a ticket, and the last of a group to do so carries the group's upwards.
#include "device/gpu/reduce.h"

static bool is_sized_at_launch(void) { return !hd_gpu_plan()->result_bytes; }

static uint64_t result_bytes(void) {
    return is_sized_at_launch() ? *(const uint64_t *)hd_gpu_arguments() : hd_gpu_plan()->result_bytes;
}

static void *result_at(void *results, uint64_t k) { return (char *)results + k * result_bytes(); }

// The slots of a block hold first the results that it exchanges, and last, if they are sized at the launch, two for
// each thread.
static void *slots_of_block(uint64_t ahead) {
    uint64_t row = (uint64_t)hd_gpu_block(2) * hd_gpu_grid_extent(1) + hd_gpu_block(1);
    uint64_t number = row * hd_gpu_grid_extent(0) + hd_gpu_block(0) + ahead;
    return result_at(hd_gpu_call()->slots, number * hd_gpu_plan()->slots * (hd_gpu_block_extent(0) / GPU_LANES));
}

static void *own_result(void *local, uint64_t which) {
    if (!is_sized_at_launch() || result_bytes() <= GPU_LOCAL_RESULT_BYTES) return local;
    return (char *)slots_of_block(1) - (2 * (uint64_t)hd_gpu_thread(0) + which + 1) * result_bytes();
}

void *hd_gpu_partial(void) { return own_result(hd_gpu_local_partial(), 0); }
static void *spare(void) { return own_result(hd_gpu_local_spare(), 1); }

static void copy_result(void *to, const void *from) {
    if (!is_sized_at_launch()) hd_gpu_copy_result(to, from);
    else
        for (uint64_t k = 0; k < result_bytes() / 4; k++) ((uint32_t *)to)[k] = ((const uint32_t *)from)[k];
}

static void combine(void *into, const void *from) { hd_gpu_combine(hd_gpu_arguments(), into, from); }

// Every lane calls this.
static void combine_with_lane(uint32_t distance, bool is_wanted) {
    uint32_t *to = spare(), *from = hd_gpu_partial();
    for (uint64_t k = 0; k * 4 < result_bytes(); k++)
        to[k] = hd_gpu_shuffle(GPU_ALL_LANES, from[k], GPU_SHUFFLE_DOWN, distance, GPU_LANES);
    if (is_wanted) combine(hd_gpu_partial(), spare());
}

// Sets lane 0's partial result to the combination, by neighbouring pairs, of `count` results.
static void gather(void *results, uint32_t count) {
    const struct gpu_plan *plan = hd_gpu_plan();
    uint32_t share = (uint32_t)plan->results_per_lane, lane = plan->ends_alone ? 0 : hd_gpu_lane(),
             first = lane * share;
#define OWN(k) ((k) ? result_at(spare(), (k) - 1) : hd_gpu_partial())
    // With no branches, the loads overlap.
#pragma clang loop unroll(full)
    for (uint32_t k = 0; k < share; k++) copy_result(OWN(k), result_at(results, first + k < count ? first + k : 0));
#pragma clang loop unroll(full)
    for (uint32_t n = 1; n < share; n++) {
        // Counts through the pairs of each level in turn: the tree's nodes, numbered from the root, in reverse.
        uint32_t node = share - n, depth = 31 - (uint32_t)__builtin_clz(node), span = share >> depth;
        uint32_t left = (node - (1U << depth)) * span, right = left + span / 2;
        if (first + right < count) combine(OWN(left), OWN(right));
    }
#undef OWN
    if (plan->ends_alone) return;
#pragma clang loop unroll(disable)
    for (uint32_t gap = 1; gap * share < count; gap *= 2)
        combine_with_lane(gap, !(lane & (2 * gap - 1)) && first + gap * share < count);
}

// Gives whether this is the last of `count` arrivals, which then sees what the others wrote.
static bool arrive(uint32_t *tickets, uint32_t count) {
    if (__atomic_add_fetch(tickets, 1, __ATOMIC_RELEASE) != count) return false;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    *tickets = 0;
    return true;
}

// One warp of the block calls this, or with `ends_alone` one thread. The block's result is that of `count` others.
static void climb(void *results, uint32_t count, struct gpu_position position) {
    bool is_alone = hd_gpu_plan()->ends_alone, leads = is_alone || !hd_gpu_lane();
    uint32_t fan = (uint32_t)hd_gpu_plan()->results_per_lane * (is_alone ? 1 : GPU_LANES),
             *tickets = hd_gpu_call()->tickets;
    void *level = hd_gpu_call()->partials;
#pragma clang loop unroll(disable)
    for (uint64_t number = position.block, size = position.blocks;;) {
        gather(results, count);
        if (size == 1) break;
        uint64_t group = number / fan;
        results = result_at(level, group * fan);
        count = size - group * fan < fan ? (uint32_t)(size - group * fan) : fan;
        if (leads) copy_result(result_at(level, number), hd_gpu_partial());
        bool is_last = leads && arrive(&tickets[group], count);
        if (!(is_alone ? is_last : hd_gpu_ballot(GPU_ALL_LANES, is_last))) return;
        if (!is_alone) hd_gpu_warp_sync(GPU_ALL_LANES);
        level = result_at(level, size);
        size = (size - 1) / fan + 1;
        tickets += size;
        number = group;
    }
    if (!leads) return;
    copy_result(spare(), hd_gpu_call()->result);
    combine(spare(), hd_gpu_partial());
    copy_result(hd_gpu_call()->result, spare());
}

void hd_gpu_reduce_together(struct gpu_position position, uint32_t lanes, uint32_t warps) {
    if (hd_gpu_plan()->folds_in_memory) {
        hd_gpu_reduce_alone(position, warps * GPU_LANES);
        return;
    }
    uint32_t lane = hd_gpu_lane(), warp = hd_gpu_thread(0) / GPU_LANES;
    void *slots = hd_gpu_plan()->slots ? slots_of_block(0) : hd_gpu_shared_results();
    for (uint32_t half = GPU_LANES / 2; half; half /= 2) combine_with_lane(half, lane < half && lane + half < lanes);
    if (!lane) copy_result(result_at(slots, warp), hd_gpu_partial());
    hd_gpu_barrier(true);
    if (!warp) climb(slots, warps, position);
}

static void combine_slots(void *slots, uint32_t first, uint32_t end, uint32_t stride, uint32_t gap, uint32_t count) {
#pragma clang loop unroll(disable)
    for (uint32_t k = first; k < end && k + gap < count; k += stride)
        combine(result_at(slots, k), result_at(slots, k + gap));
}

static void fold_slots(void *slots, uint32_t first, uint32_t threads) {
#pragma clang loop unroll(disable)
    for (uint32_t half = HD_FOLD_GROUP / 2; half; half /= 2)
        combine_slots(slots, first, first + half, 1, half, threads);
}

void hd_gpu_reduce_alone(struct gpu_position position, uint32_t threads) {
    void *slots = slots_of_block(0);
    copy_result(result_at(slots, hd_gpu_thread(0)), hd_gpu_partial());
    if (hd_gpu_plan()->folds_in_memory) {
        hd_gpu_barrier(true);
        if (!(hd_gpu_thread(0) % HD_FOLD_GROUP)) fold_slots(slots, hd_gpu_thread(0), threads);
        hd_gpu_barrier(true);
        if (hd_gpu_thread(0)) return;
    } else {
        if (!arrive(hd_gpu_shared_counter(), threads)) return;
#pragma clang loop unroll(disable)
        for (uint32_t first = 0; first < threads; first += HD_FOLD_GROUP) fold_slots(slots, first, threads);
    }
#pragma clang loop unroll(disable)
    for (uint32_t gap = HD_FOLD_GROUP; gap < threads; gap *= 2) combine_slots(slots, 0, threads, 2 * gap, gap, threads);
    climb(slots, 1, position);
}
