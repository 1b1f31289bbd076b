// Two devices at once, of one driver or of two.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "device.h"
#include "handler.h"

enum { N = 100000 };

static hd_queue *queues[2];

static void add_index(int *to, const int *from) {
    hd_for(i, N) to[i] = from[i] + (int)i;
}

static void check_multiples(const int *p, int factor) {
    static int actual[N], expected[N];
    for (int k = 0; k < N; k++) expected[k] = factor * k;
    hd_copy(actual, p, N);
    CHECK_SAME(actual, expected, N);
}

static int *zeros_on(hd_queue *queue, hd_space space) {
    hd_use_queue(queue);
    int *p = space == HD_DEVICE    ? hd_new(int, N)
             : space == HD_UNIFIED ? hd_new_unified(int, N)
                                   : hd_malloc_pinned(N * sizeof *p);
    hd_memset(p, 0, N * sizeof *p);
    WAIT();
    return p;
}

static cl_context context_of(hd_queue *queue) {
    cl_context context = NULL;
    clGetCommandQueueInfo(hd_queue_native(queue), CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    return context;
}

// Whichever queue is current, in every pair of spaces.
static void copies_fills_and_algorithms_span_both(hd_space first, hd_space second) {
    int *a = zeros_on(queues[0], first), *b = zeros_on(queues[1], second);
    for (int current = 0; current < 2; current++) {
        check_context("spaces %d and %d, queue %d", first, second, current);
        hd_use_queue(queues[current]);
        hd_memset(a, 0, N * sizeof *a);
        hd_iota(b, N, 0);
        CHECK_EQUAL(hd_mismatch(a, b, N), 1);
        hd_copy(a, b, N);
        CHECK(hd_equal(a, b, N));
        hd_transform(b, a, N, x, 3 * x);
        check_multiples(b, 3);
        hd_copy(b, a, N);
        check_multiples(b, 1);
    }
    hd_free(a);
    hd_free(b);
}

// The first queue is held by an event of the program's, so this would hang if the host waited for it.
static void a_queue_waits_for_the_other_device(hd_queue *first, hd_queue *second) {
    int *between = zeros_on(first, HD_PINNED), *start = zeros_on(first, HD_DEVICE), *end = zeros_on(second, HD_DEVICE);
    cl_event gate = clCreateUserEvent(context_of(first), NULL);
    CHECK_EQUAL(clEnqueueBarrierWithWaitList(hd_queue_native(first), 1, &gate, NULL), CL_SUCCESS);
    hd_use_queue(first);
    add_index(between, start);
    hd_event *event = hd_event_record();
    hd_queue_after(second, event);
    hd_event_free(event);
    clSetUserEventStatus(gate, CL_COMPLETE);
    hd_use_queue(second);
    hd_copy(end, between, N);
    add_index(end, end);
    check_multiples(end, 2);
}

static void a_kernel_reaches_the_others_memory_or_is_refused(hd_space space) {
    int *p = zeros_on(queues[0], space);
    hd_use_queue(queues[1]);
    struct caught caught;
    catch_errors(&caught);
    add_index(p, p);
    if (getenv("DISGUISE_AS_GPU") && context_of(queues[0]) != context_of(queues[1])) {
        CHECK_EQUAL(hd_wait(), HD_ERROR_INVALID);
        CHECK_CONTAINS(caught.message, "points at memory of opencl:0, which opencl:1 cannot reach");
    } else {
        WAIT();
        check_multiples(p, 1);
    }
    hd_set_error_handler(NULL, NULL);
}

int main(void) {
    hd_device *devices[] = {hd_device_find("opencl:0"), hd_device_find("opencl:1")};
    CHECK(devices[0] == hd_current_device() && devices[1] && !hd_device_find("opencl:2"));
    for (int k = 0; k < 2; k++) queues[k] = hd_queue_new(devices[k]);
    for (hd_space first = HD_DEVICE; first <= HD_PINNED; first++)
        for (hd_space second = HD_DEVICE; second <= HD_PINNED; second++)
            copies_fills_and_algorithms_span_both(first, second);
    check_context("events and kernels");
    for (int k = 0; k < 2; k++) a_queue_waits_for_the_other_device(queues[k], queues[!k]);
    a_kernel_reaches_the_others_memory_or_is_refused(HD_UNIFIED);
    a_kernel_reaches_the_others_memory_or_is_refused(HD_PINNED);
    return verdict();
}
