// A wrong call is an error at its own line, changes nothing, and leaves the current queue as it was.
#include <assert.h>

#include "device.h"
#include "handler.h"

static struct caught caught;

#define CHECK_REFUSED(word, ...)                                                                                       \
    do {                                                                                                               \
        catch_errors(&caught);                                                                                         \
        (void)(__VA_ARGS__);                                                                                           \
        CHECK_CAUGHT(caught, __LINE__, word);                                                                          \
        CHECK_EQUAL(caught.count, 1);                                                                                  \
    } while (0)

static void negative_counts(int *p, long n) {
    CHECK_REFUSED("hd_count: the count is negative", hd_count(p, n, 0));
    CHECK_REFUSED("hd_find: the count is negative", hd_find(p, n, 0));
    CHECK_REFUSED("hd_upper_bound: the count is negative", hd_upper_bound(p, n, 0));
    CHECK_REFUSED("hd_equal: the count is negative", hd_equal(p, p, n));
    CHECK_REFUSED("hd_compare: the count is negative", hd_compare(p, 1, p, n));
    CHECK_REFUSED("hd_sum: the count is negative", hd_sum(p, n));
    CHECK_REFUSED("hd_max_element: the count is negative", hd_max_element(p, n));
    CHECK_REFUSED("hd_fill: the count is negative", hd_fill(p, n, 1));
    CHECK_REFUSED("hd_iota: the count is negative", hd_iota(p, n, 1));
    CHECK_REFUSED("hd_reverse: the count is negative", hd_reverse(p, n));
    CHECK_REFUSED("hd_any_of: the count is negative", hd_any_of(p, n, x, x));
    CHECK_REFUSED("hd_count: the count is negative", hd_eval(hd_count(p, n, 0)));
}

static void empty_ranges(int *none) {
    catch_errors(&caught);
    hd_fill(none, 0, 1);
    hd_iota(none, 0, 1);
    hd_reverse(none, 0);
    CHECK_EQUAL(hd_count(none, 0, 0) + hd_find(none, 0, 0) + hd_lower_bound(none, 0, 0) + hd_sum(none, 0), 0);
    CHECK_EQUAL(hd_min_element(none, 0) + hd_mismatch(none, none, 0) + hd_compare(none, 0, none, 0), 0);
    CHECK(hd_equal(none, none, 0) && hd_compare(none, 0, &caught.count, 1) == -1 && !caught.count);
}

// Only the runtime knows about allocations, and in serial mode a failed assert ends the process.
#ifndef HEDDLE_SERIAL
static void wrong_ranges(int *p, long n) {
    int *none = NULL, *freed = hd_new(int, 1), on_host[] = {1, 2};
    hd_free(freed);
    CHECK_REFUSED("hd_sum: the pointer is null", hd_sum(none, 1));
    CHECK_REFUSED("hd_equal: the pointer is null", CHECK(!hd_equal(p, none, 1)));
    CHECK_REFUSED("hd_fill: the range is out of bounds", hd_fill(p + 1, n, 1));
    CHECK_REFUSED("freed memory", hd_count(freed, 1, 0));
    CHECK_REFUSED("no memory can hold", hd_reverse(on_host, 1L << 62));
    CHECK_REFUSED("hd_exclusive_scan: the destination overlaps", hd_exclusive_scan((long *)p, p, n / 2));
    for (int to = 0; to < 2; to++)
        CHECK_REFUSED("hd_transform: the destination overlaps", hd_transform(p + to, p + !to, 2, x, x + 1));
    CHECK_REFUSED("x < 2", hd_count_if(on_host, 2, x, (assert(x < 2), x)));
    if (!device_is("cpu")) CHECK_REFUSED("only on the CPU", hd_sum((long double *)p, 1));
}
#endif

int main(void) {
    enum { N = 8 };
    hd_queue *own = hd_queue_new(hd_current_device());
    hd_use_queue(own);
    int *p = ZEROED(int, N);
    negative_counts(p, -1);
    empty_ranges(NULL);
#ifndef HEDDLE_SERIAL
    wrong_ranges(p, N);
#endif
    CHECK_EQUAL(hd_count(p, N, 0), N);
    CHECK(hd_use_queue(NULL) == own);
    hd_free(p);
    return verdict();
}
