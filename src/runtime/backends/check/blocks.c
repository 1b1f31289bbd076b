// Warps take turns from barrier to barrier, last first, and so do a warp's lanes from call to call. The lanes at the
// earliest position make their call, since no other lane can reach it any more.
#include "blocks.h"

#include "accesses.h"
#include "mistakes.h"
#include "order.h"
#include "run.h"

static int last_lane(uint64_t mask) { return 63 - __builtin_clzll(mask); }

#define each_lane(lane, mask)                                                                                          \
    for (uint64_t left = (mask), lane; left && (lane = (uint64_t)last_lane(left), true); left ^= UINT64_C(1) << lane)

static void resume(struct hd_check_thread *lanes, uint64_t mask) {
    each_lane(lane, mask) {
        struct hd_check_thread *thread = running.thread = &lanes[lane];
        thread->call = HD_CHECK_FINISH;
        switch_to_thread(thread->rank);
        running.code->run(thread);
    }
}

// Positions of two lengths differ before either ends.
static int compare_positions(const struct hd_check_thread *a, const struct hd_check_thread *b) {
    const uint64_t *left = a->frame, *right = b->frame;
    for (uint64_t k = 1; k <= left[0]; k++)
        if (left[k] != right[k]) return left[k] < right[k] ? -1 : 1;
    return 0;
}

// Among the lanes that are at a warp call.
static uint64_t earliest_lanes(const struct hd_check_thread *lanes, uint64_t among) {
    uint64_t mask = 0;
    each_lane(lane, among) {
        if (lanes[lane].call == HD_CHECK_FINISH || lanes[lane].call == HD_CHECK_BARRIER) continue;
        int order = mask ? compare_positions(&lanes[lane], &lanes[last_lane(mask)]) : -1;
        if (order <= 0) mask = (order ? 0 : mask) | UINT64_C(1) << lane;
    }
    return mask;
}

static void make_call(struct hd_check_thread *lanes, uint64_t mask) {
    uint64_t call = lanes[last_lane(mask)].call, values[HD_MAX_WARP_SIZE], votes = 0;
    if (call == HD_CHECK_WARP_SYNC) {
        order_lanes(lanes->rank, mask);
        return;
    }
    each_lane(lane, mask) {
        values[lane] = lanes[lane].value;
        votes |= (values[lane] & 1) << lane;
    }
    each_lane(lane, mask) {
        uint64_t source = lanes[lane].source_lane % running.warp_size;
        lanes[lane].value = call == HD_CHECK_BALLOT ? votes : mask >> source & 1 ? values[source] : POISON;
    }
}

// Runs the lanes that wait at a barrier, until each has finished or waits again.
static void run_warp(struct hd_check_thread *lanes, uint64_t count) {
    uint64_t alive = 0;
    for (uint64_t lane = 0; lane < count; lane++) alive |= (uint64_t)(lanes[lane].call == HD_CHECK_BARRIER) << lane;
    resume(lanes, alive);
    for (uint64_t mask; (mask = earliest_lanes(lanes, alive)); resume(lanes, mask)) make_call(lanes, mask);
}

// Gives whether any thread waits.
static bool gather_at_barrier(void) {
    struct hd_check_thread *first = NULL;
    for (uint64_t rank = 0; rank < running.thread_count; rank++) {
        struct hd_check_thread *thread = &running.threads[rank];
        if (thread->call != HD_CHECK_BARRIER) continue;
        if (!first) first = thread;
        if (thread->stop == first->stop) continue;
        running.thread = thread;
        stop_at_mistake((uint32_t)thread->stop - 1, "every thread that has not finished must reach the same call",
                        "the threads of a block wait at different barriers: %s at the barrier at %s, and another here",
                        describe_thread(first->index).text, describe_site((uint32_t)first->stop - 1).text);
    }
    return first != NULL;
}

void run_block(int64_t block) {
    uint64_t count = running.thread_count, width = running.warp_size;
    int64_t index[3];
    locate_unit(block, index);
    for (uint64_t rank = 0; rank < count; rank++) {
        struct hd_check_thread *thread = &running.threads[rank];
        memcpy(thread->index, index, sizeof index);
        thread->stop = 0;
        thread->call = HD_CHECK_BARRIER;
    }
    begin_unit(block);
    refresh_shared_memory();
    for (;; order_block()) {
        for (uint64_t first = rounded_up(count, width); first;) {
            first -= width;
            run_warp(running.threads + first, count - first < width ? count - first : width);
        }
        if (!gather_at_barrier()) return;
    }
}
