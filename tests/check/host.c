// What host code may touch, and when.
#include <fcntl.h>
#include <unistd.h>

#include "reports.h"

enum { N = 3000 };

// The compiler must not move or drop a touch, nor assume that it leaves `reported` alone.
#define TOUCH(...)                                                                                                     \
    do {                                                                                                               \
        __asm__ volatile("" ::: "memory");                                                                             \
        __VA_ARGS__;                                                                                                   \
        __asm__ volatile("" ::: "memory");                                                                             \
    } while (0)

static int zeros, sink;

static void fill(int *p, long n, int value) {
    hd_for(i, n) p[i] = value;
}
enum { FILL_LINE = __LINE__ - 2 };

static void device_memory_is_out_of_reach(void) {
    int *p = hd_new(int, N);
    char address[32];
    snprintf(address, sizeof address, "%p", (void *)(p + 5));
    fill(p, N, 7);
    CHECK_QUIET();
    TOUCH(p[5] = 1);
    CHECK_REPORT(ABOVE(1), address, "offset 20 of the 12000 bytes of device memory", PLACE_ABOVE(6));
    CHECK_EQUAL(hd_eval(p[5]), 7);
    TOUCH(memset(p, 1, (size_t)hidden(N)));
    CHECK_REPORT(ABOVE(1), "device memory");
    CHECK(read(zeros, p, 8) == 8);
    CHECK_REPORT(ABOVE(1), "device memory");
    hd_free(p);
}

static void freed_memory_is_out_of_reach(void) {
    int *p = hd_new_unified(int, N);
    fill(p, N, 7);
    hd_free(p);
    CHECK_QUIET();
    TOUCH(p[5] = 1);
    CHECK_REPORT(ABOVE(1), "freed", PLACE_ABOVE(5), PLACE_ABOVE(3));
}

static void kernels_hold_what_they_use(void) {
    int *p = hd_new_unified(int, N), *other = hd_new_unified(int, N);
    fill(p, N, 7);
    TOUCH(other[5] = 1);
    CHECK(read(zeros, other, 8) == 8 && !reported.count);
    TOUCH(p[5] = 1);
    CHECK_REPORT(ABOVE(1), "before a wait", "offset 20", place_text(__FILE__, FILL_LINE), PLACE_ABOVE(5));
    fill(p, N, 7);
    CHECK(write(sink, p, 8) == 8);
    CHECK_REPORT(ABOVE(1), "before a wait");

    fill(p, 10, 8);
    TOUCH(p[N - 1] = 1);
    CHECK(read(zeros, p + 10, 8) == 8 && !reported.count);
    CHECK_QUIET();
    CHECK(p[9] == 8 && p[10] == 0 && p[12] == 7);
    fill(p, 10, 9);
    TOUCH(p[N - 1] = 1);
    TOUCH(p[9] = 1);
    CHECK_REPORT(ABOVE(1), "before a wait");
    hd_free(p);
    hd_free(other);
}

static void pointers_in_memory_are_followed(void) {
    int *used = hd_new_unified(int, N), *unused = hd_new_unified(int, N), **table = hd_new(int *, 2);
    hd_copy(table, ((int *[]){used, unused}), 2);
    hd_for(i, N) table[0][i] = 1;
    TOUCH(unused[0] = 1);
    CHECK_EQUAL(reported.count, 0);
    TOUCH(used[0] = 1);
    CHECK_REPORT(ABOVE(1), "before a wait");
    hd_free(used);
    hd_free(unused);
    hd_free(table);
}

static void copies_hold_their_range(void) {
    int *pinned = hd_malloc_pinned(2 * sizeof(int[N])), *device = hd_new(int, N), ordinary[N] = {5};
    hd_copy(device, pinned, N);
    CHECK(read(zeros, pinned + N, sizeof ordinary) == sizeof ordinary);
    CHECK_EQUAL(reported.count, 0);
    TOUCH(pinned[1] = 1);
    CHECK_REPORT(ABOVE(1), "before a wait", "a copy", "pinned memory");
    hd_copy(device, ordinary, N);
    ordinary[0] = 6;
    hd_copy(pinned, device, 1);
    TOUCH(ordinary[1] = *(volatile int *)pinned);
    CHECK_REPORT(ABOVE(1), "before a wait");
    CHECK_EQUAL(pinned[0], 5);
    hd_free(pinned);
    hd_free(device);
}

static void reports_name_the_programs_call(void) {
    int *p = hd_new_unified(int, N), *small = hd_new(int, 1);
    hd_iota(p, N, 0);
    TOUCH(p[5] = 1);
    CHECK_REPORT(ABOVE(1), "before a wait", PLACE_ABOVE(2));
    hd_memset(p, 0, sizeof *p);
    TOUCH(p[0] = 0);
    CHECK_REPORT(ABOVE(1), "before a wait", PLACE_ABOVE(2));
    hd_fill(small, 2, 0);
    CHECK_REPORT(ABOVE(1), "out of bounds", PLACE_ABOVE(8));
    hd_reduce_by_key(small, p + 9, p, p + 9, 3);
    CHECK_REPORT(ABOVE(1), "out of bounds");
    hd_free(p);
    hd_free(small);
}

static void an_overrun_within_a_page_shows_at_the_free(void) {
    int *p = hd_new_unified(int, N);
    TOUCH(p[N] = 0);
    fill(p, N, 7);
    hd_free(p);
    CHECK_REPORT(ABOVE(1), "out of bounds", "offset 12000", PLACE_ABOVE(4));
}

static void each_kind_of_wait_counts(void) {
    int *p = hd_new_unified(int, N), *device = hd_new(int, 1), total = 0;
    fill(p, N, 1);
    hd_reduce(+, total) hd_for(i, 1) total++;
    CHECK_EQUAL(p[0], 1);
    fill(p, N, 2);
    hd_copy(&total, device, 1);
    CHECK_EQUAL(p[0], 2);

    hd_queue *second = hd_queue_new(hd_current_device());
    fill(p, N / 2, 3);
    hd_event *half = hd_event_record();
    fill(p + N / 2, N / 2, 4);
    hd_queue_after(second, half);
    hd_queue *first = hd_use_queue(second);
    CHECK_QUIET();
    hd_use_queue(first);
    TOUCH(CHECK_EQUAL(p[0], 3));
    CHECK_EQUAL(reported.count, 0);
    TOUCH(p[N - 1] = 0);
    CHECK_REPORT(ABOVE(1), "before a wait");
    hd_event_free(half);
    hd_queue_free(second);
    hd_free(p);
    hd_free(device);
}

// The queue is too long to keep, so most of it runs ahead.
static void running_ahead_is_no_wait(void) {
    int *p = hd_new_unified(int, 1), *device = hd_new(int, 1);
    fill(p, 1, 1);
    fill(device, 2, 1);
    for (int k = 0; k < 3000; k++) fill(device, 1, k);
    CHECK_EQUAL(reported.count, 0);
    TOUCH(*p = 2);
    CHECK(reported.count == 1 && strstr(reported.message, "before a wait"));
    catch_errors(&reported);
    CHECK_REPORT(FILL_LINE, "out of bounds");
    CHECK_EQUAL(hd_eval(*device), 2999);
    hd_free(p);
    hd_free(device);
}

static void only_awaited_work_runs(void) {
    int *p = hd_new(int, 1);
    hd_queue *second = hd_queue_new(hd_current_device());
    fill(p, 1, 1);
    CHECK_QUIET();
    hd_queue *first = hd_use_queue(second);
    fill(p, 1, 2);
    hd_use_queue(first);
    CHECK_EQUAL(hd_eval(*p), 1);
    hd_queue_free(second);
    CHECK_EQUAL(hd_eval(*p), 2);
    hd_free(p);
}

static void each_failure_is_reported_and_later_work_runs(void) {
    int *p = hd_new(int, 1);
    fill(p, 2, 1);
    fill(p, 3, 2);
    fill(p, 1, 3);
    CHECK_EQUAL(hd_eval(*p), 3);
    CHECK_EQUAL(reported.count, 2);
    CHECK_EQUAL(hd_wait(), HD_ERROR_KERNEL);
    catch_errors(&reported);
    hd_free(p);
}

int main(void) {
    zeros = open("/dev/zero", O_RDONLY);
    sink = open("/dev/null", O_WRONLY);
    catch_errors(&reported);
    device_memory_is_out_of_reach();
    freed_memory_is_out_of_reach();
    kernels_hold_what_they_use();
    pointers_in_memory_are_followed();
    copies_hold_their_range();
    reports_name_the_programs_call();
    an_overrun_within_a_page_shows_at_the_free();
    each_kind_of_wait_counts();
    running_ahead_is_no_wait();
    only_awaited_work_runs();
    each_failure_is_reported_and_later_work_runs();
    CHECK_QUIET();
    return verdict();
}
