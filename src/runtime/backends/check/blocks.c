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

// Two more states of a thread, beside the calls that it may be at.
enum { READY = HD_CHECK_BARRIER + 1, PARKED };

static jmp_buf after_parking;
static bool has_parked;

// Positions of two lengths differ before either ends.
static int compare_positions(const struct hd_check_thread *a, const struct hd_check_thread *b) {
    const uint64_t *left = a->frame, *right = b->frame;
    for (uint64_t k = 1; k <= left[0]; k++)
        if (left[k] != right[k]) return left[k] < right[k] ? -1 : 1;
    return 0;
}

// Runs the lanes that are ready, and gives those that then make the next warp call.
static uint64_t advance_lanes(struct hd_check_thread *lanes, uint64_t count) {
    uint64_t mask = 0;
    bool is_held = false;
    for (uint64_t lane = count; lane--;) {
        struct hd_check_thread *thread = &lanes[lane];
        if (thread->call == READY) {
            thread->call = HD_CHECK_FINISH;
            running.thread = thread;
            switch_to_thread(thread->rank);
            running.code->run(thread);
        }
        is_held |= thread->call == PARKED;
        if (thread->call == HD_CHECK_FINISH || thread->call >= HD_CHECK_BARRIER) continue;
        int order = mask ? compare_positions(thread, &lanes[last_lane(mask)]) : -1;
        if (order <= 0) mask = (order ? 0 : mask) | UINT64_C(1) << lane;
    }
    return is_held ? 0 : mask;
}

static void make_call(struct hd_check_thread *lanes, uint64_t mask) {
    uint64_t call = lanes[last_lane(mask)].call, values[HD_MAX_WARP_SIZE], votes = 0;
    if (call == HD_CHECK_WARP_SYNC) order_lanes(lanes->rank, mask);
    each_lane(lane, mask) {
        lanes[lane].call = READY;
        values[lane] = lanes[lane].value;
        votes |= (values[lane] & 1) << lane;
    }
    each_lane(lane, mask) {
        uint64_t source = lanes[lane].source_lane & (running.warp_size - 1);
        lanes[lane].value = call == HD_CHECK_BALLOT ? votes : mask >> source & 1 ? values[source] : POISON;
    }
}

// Until each thread has finished, waits at a barrier, or is parked. All of its state is in the threads, so after
// parking one it can start again.
static void run_warps(void) {
    if (running.launch->shared_bytes) (void)_setjmp(after_parking);
    uint64_t count = running.thread_count, width = running.warp_size;
    for (uint64_t first = rounded_up(count, width); first;) {
        first -= width;
        struct hd_check_thread *lanes = running.threads + first;
        for (uint64_t mask; (mask = advance_lanes(lanes, count - first < width ? count - first : width));)
            make_call(lanes, mask);
    }
    if (has_parked) _longjmp(running.escape, 1);
}

bool is_any_thread_parked(void) { return has_parked; }

void park_thread(void) {
    has_parked = true;
    running.thread->call = PARKED;
    _longjmp(after_parking, 1);
}

// Lets the threads that wait go on, and gives whether there are any.
static bool open_barrier(void) {
    struct hd_check_thread *first = NULL;
    for (uint64_t rank = 0; rank < running.thread_count; rank++) {
        struct hd_check_thread *thread = &running.threads[rank];
        if (thread->call != HD_CHECK_BARRIER) continue;
        thread->call = READY;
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
    int64_t index[3];
    locate_unit(block, index);
    for (uint64_t rank = 0; rank < running.thread_count; rank++) {
        struct hd_check_thread *thread = &running.threads[rank];
        memcpy(thread->index, index, sizeof index);
        thread->stop = 0;
        thread->call = READY;
    }
    begin_unit(block);
    refresh_shared_memory();
    has_parked = false;
    for (run_warps(); open_barrier(); run_warps()) order_block();
}
