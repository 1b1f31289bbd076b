// Copies and fills between all kinds of memory, whichever queue is current.
#include "cuda_test.h"

enum { LARGE = 100000, MOST = 8 };

struct memory {
    const char *name;
    unsigned char *bytes;
};

static unsigned char pattern[LARGE + 256], seen[LARGE + 1];

static unsigned char *allocate_on(hd_device *device) {
    hd_queue *before = hd_use_queue(hd_default_queue(device));
    unsigned char *bytes = hd_malloc(LARGE + 1);
    hd_use_queue(before);
    return bytes;
}

// No wait comes between the steps, and ordinary memory is changed as soon as a call returns.
static void copy_and_fill(struct memory to, struct memory from, bool is_large) {
    long bytes = is_large ? LARGE : 100;
    static int round;
    const unsigned char *expected = pattern + ++round % 256;
    memcpy(seen, expected, bytes);
    hd_copy(from.bytes, seen, bytes);
    memset(seen, 0, bytes);
    hd_memset(to.bytes, round, bytes + 1);
    hd_copy(to.bytes, from.bytes, bytes);
    hd_memset(from.bytes, 0, bytes);
    hd_copy(seen, to.bytes, bytes + 1);
    CHECK_SAME(seen, expected, bytes);
    CHECK_EQUAL(seen[bytes], round % 256);
    WAIT();
}

static void overlapping_ranges_move(unsigned char *bytes) {
    for (int to = 0; to < 3; to++) {
        hd_copy(bytes, pattern, LARGE);
        hd_copy(bytes + to, bytes + 1, LARGE - 1);
        hd_copy(seen, bytes + to, LARGE - 1);
        CHECK_SAME(seen, pattern + 1, LARGE - 1);
    }
}

// More than the pinned memory through which small copies go.
static void many_small_copies_arrive(void) {
    enum { COPIES = 300, BYTES = 5000 };
    unsigned char *bytes = hd_malloc(COPIES * BYTES);
    keep_queue_busy();
    for (int k = 0; k < COPIES; k++) hd_copy(bytes + k * BYTES, pattern + k, BYTES);
    for (int k = 0; k < COPIES; k++) {
        hd_copy(seen, bytes + k * BYTES, BYTES);
        CHECK_SAME(seen, pattern + k, BYTES);
    }
    hd_free(bytes);
}

static void host_memory_keeps_the_queues_order(void) {
    int *pinned = hd_malloc_pinned(2 * sizeof(int)), copy[2];
    keep_queue_busy();
    hd_for(i, 2) pinned[i] = 7;
    hd_memset(pinned, 0, sizeof(int));
    hd_copy(copy, pinned, 2);
    CHECK(copy[0] == 0 && copy[1] == 7);
    hd_free(pinned);
}

static void host_may_touch_what_no_kernel_uses(void) {
    int *idle = ZEROED(int, 1);
    keep_queue_busy();
    *idle = 3;
    CHECK_EQUAL(hd_eval(*idle), 3);
    hd_free(idle);
}

int main(void) {
    static unsigned char host[LARGE + 1];
    for (long k = 0; k < LENGTH(pattern); k++) pattern[k] = (unsigned char)scramble(k);
    hd_device *gpu = hd_current_device(), *cpu = hd_device_find("cpu"), *other = other_gpu();
    const struct memory kinds[MOST] = {{"host", host},
                                       {"device", allocate_on(gpu)},
                                       {"more device", allocate_on(gpu)},
                                       {"unified", hd_malloc_unified(LARGE + 1)},
                                       {"pinned", hd_malloc_pinned(LARGE + 1)},
                                       {"the cpu's", allocate_on(cpu)},
                                       {"another GPU's", other ? allocate_on(other) : NULL}};
    hd_queue *queues[MOST] = {hd_default_queue(gpu), hd_queue_new(gpu), hd_default_queue(cpu),
                              other ? hd_queue_new(other) : NULL};
    for (int queue = 0; queues[queue]; queue++) {
        hd_use_queue(queues[queue]);
        for (const struct memory *to = kinds; to->bytes; to++) {
            for (const struct memory *from = kinds; from->bytes; from++) {
                check_context("%s to %s memory in queue %d", from->name, to->name, queue);
                if (to != from) copy_and_fill(*to, *from, false), copy_and_fill(*to, *from, true);
            }
            overlapping_ranges_move(to->bytes);
        }
    }
    hd_use_queue(queues[1]);
    check_context("in a queue of its own");
    many_small_copies_arrive();
    host_memory_keeps_the_queues_order();
    host_may_touch_what_no_kernel_uses();
    return verdict();
}
