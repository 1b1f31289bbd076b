// Events and the pool keep order across queues and GPUs.
#include "cuda_test.h"

enum { N = 512 };

static void fill(long *p, long value) {
    hd_for(i, N) p[i] = value;
}

static void finish(hd_queue *queue) {
    hd_queue *before = hd_use_queue(queue);
    WAIT();
    hd_use_queue(before);
}

// `reader` still has to read the block when the owner's queue frees it, allocates again and writes.
static void freed_memory_outlives_a_reader(hd_queue *reader, void *(*allocate)(size_t)) {
    long *block = allocate(N * sizeof(long)), *seen = hd_malloc_pinned(N * sizeof(long));
    fill(block, 1);
    WAIT();
    hd_queue *owner = hd_use_queue(reader);
    keep_queue_busy();
    hd_for(i, N) seen[i] = block[i];
    hd_use_queue(owner);
    hd_free(block);
    long *next[3];
    for (int k = 0; k < 3; k++) fill(next[k] = allocate(N * sizeof(long)), 2);
    WAIT();
    finish(reader);
    CHECK(seen[0] == 1 && seen[N - 1] == 1);
    for (int k = 0; k < 3; k++) hd_free(next[k]);
    hd_free(seen);
}

static void freed_memory_comes_back(void) {
    long *block = hd_new(long, 300 * N);
    fill(block, 1);
    hd_free(block);
    WAIT();
    long *again = hd_new(long, 300 * N);
    CHECK(again == block);
    hd_free(again);
}

static void an_event_orders(hd_queue *producer, hd_queue *consumer) {
    long *block = hd_malloc_pinned(N * sizeof(long)), total = 0;
    memset(block, 0, N * sizeof(long));
    hd_queue *before = hd_use_queue(producer);
    hd_event *start = hd_event_record();
    keep_queue_busy();
    fill(block, 3);
    hd_event *end = hd_event_record();
    hd_queue_after(consumer, end);
    hd_use_queue(consumer);
    hd_reduce(+, total) hd_for(i, N) total += block[i];
    CHECK_EQUAL(total, 3 * N);
    double seconds = hd_event_seconds(start, end);
    CHECK(seconds > 0 && seconds < 100);
    hd_use_queue(before);
    hd_event_free(start);
    hd_event_free(end);
    hd_free(block);
}

static void an_algorithm_follows_the_current_queue(hd_queue *other) {
    long *block = hd_malloc_pinned(N * sizeof(long));
    hd_queue *before = hd_use_queue(other);
    keep_queue_busy();
    fill(block, 77);
    CHECK_EQUAL(hd_count(block, N, 77), N);
    hd_use_queue(before);
    hd_free(block);
}

int main(void) {
    hd_queue *first = hd_default_queue(hd_current_device()), *second = hd_queue_new(hd_current_device());
    freed_memory_comes_back();
    freed_memory_outlives_a_reader(second, hd_malloc);
    an_event_orders(first, second);
    an_event_orders(second, first);
    an_event_orders(second, hd_default_queue(hd_device_find("cpu")));
    if (other_gpu()) {
        check_context("two GPUs");
        hd_queue *other = hd_queue_new(other_gpu());
        freed_memory_outlives_a_reader(other, hd_malloc_pinned);
        freed_memory_outlives_a_reader(other, hd_malloc_unified);
        an_event_orders(first, other);
        an_event_orders(other, second);
        an_algorithm_follows_the_current_queue(other);
        hd_queue_free(other);
    }
    hd_queue_free(second);
    return verdict();
}
