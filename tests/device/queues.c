// Kernels keep the order of their queue and of events, and freed memory is not reused under them.
#include <assert.h>

#include "device.h"
#include "handler.h"

enum { N = 50000 };

static void fill(long *p, long value) {
    hd_for(i, N) p[i] = value;
}
static void add_up(long *total, const long *p) {
    hd_for(i, N) hd_atomic_add(total, p[i]);
}

static void freed_memory_outlives_queued_work(hd_queue *first, hd_queue *second) {
    long *totals = ZEROED(long, 2);
    hd_queue *before = hd_use_queue(first);
    for (int k = 0; k < 2; k++) {
        hd_use_queue(k ? second : first);
        long *block = hd_new(long, N);
        for (int round = 0; round < (k ? 1 : 50); round++) fill(block, k + 1);
        add_up(&totals[k], block);
        hd_free(block);
    }
    WAIT();
    hd_use_queue(first);
    WAIT();
    hd_use_queue(before);
    CHECK(totals[0] == N && totals[1] == 2 * N);
    hd_free(totals);
}

static void an_event_orders_two_queues(hd_queue *producer, hd_queue *consumer) {
    long *total = ZEROED(long, 1), *block = hd_new(long, N);
    hd_queue *before = hd_use_queue(producer);
    for (int round = 1; round <= 50; round++) fill(block, round);
    hd_event *filled = hd_event_record();
    hd_queue_after(consumer, filled);
    hd_use_queue(consumer);
    add_up(total, block);
    WAIT();
    hd_use_queue(before);
    CHECK_EQUAL(*total, 50 * N);
    hd_event_free(filled);
    hd_free(block);
    hd_free(total);
}

// In serial mode a failed assert ends the process.
#ifndef HEDDLE_SERIAL
static void a_failure_stays_with_its_queue(hd_queue *failing, hd_queue *other, bool host_waits) {
    struct caught caught;
    catch_errors(&caught);
    hd_queue *before = hd_use_queue(failing);
    hd_for(i, 2) assert(i == 0);
    hd_event *failed = hd_event_record();
    hd_use_queue(other);
    if (host_waits) hd_event_wait(failed);
    else hd_queue_after(other, failed);
    WAIT();
    hd_use_queue(failing);
    CHECK_EQUAL(hd_wait(), HD_ERROR_KERNEL);
    CHECK_EQUAL(caught.count, 1);
    hd_use_queue(before);
    hd_event_free(failed);
    hd_set_error_handler(NULL, NULL);
}
#endif

int main(void) {
    hd_queue *first = hd_queue_new(hd_current_device()), *second = hd_queue_new(hd_current_device());
    freed_memory_outlives_queued_work(first, second);
    an_event_orders_two_queues(first, second);
#ifndef HEDDLE_SERIAL
    a_failure_stays_with_its_queue(first, second, false);
    a_failure_stays_with_its_queue(first, second, true);
#endif
    hd_queue_free(first);
    hd_queue_free(second);
    return verdict();
}
