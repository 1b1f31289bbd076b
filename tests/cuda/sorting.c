// What the scans, selection and sorts ask of a GPU: when they wait, too little memory, and host ranges in pieces.
#include <complex.h>

#include "cuda_test.h"
#include "placed.h"

enum { OUT_OF_MEMORY = 2 };

static long count_of(const char *name) { return DRIVER(heddle_sim_count)(name); }

static long keep_odd(void *to, const void *from, long n) {
    return hd_copy_if((double complex *)to, (const double complex *)from, n, x, (long)creal(x) % 2);
}

static void no_wait_without_an_answer(void) {
    int data[] = {3, 1, 2}, *keys = PLACED(true, data, 3), *values = PLACED(true, data, 3);
    keep_queue_busy();
    long waits = count_of("waits"), copies = count_of("cuMemcpyAsync");
    hd_sort_by_key(keys, values, 3);
    hd_inclusive_scan(keys, values, 3);
    CHECK_EQUAL(count_of("waits"), waits);
    CHECK_EQUAL(count_of("cuMemcpyAsync"), copies);
    CHECK_HOLDS(keys, ((int[]){1, 3, 6}), 3);
}

// Each allocation that a call asks of the driver fails in turn, in a process whose pool is fresh.
static int call, failing;

static void run_out_of_memory(void) {
    enum { N = 600 };
    static long data[2 * N];
    for (long k = 0; k < 2 * N; k++) data[k] = (long)(scramble(k) % 4);
    long *p = PLACED(true, data, 2 * N), count = 0;
    keep_queue_busy();
    check_context("allocation %d of call %d", failing, call);
    struct caught caught;
    catch_errors(&caught);
    DRIVER(heddle_sim_fail)("cuMemAlloc", failing, OUT_OF_MEMORY, true);
    if (call == 0) hd_sort_by_key((int *)p, p + N, N);
    if (call == 1) count = hd_unique(p, N);
    if (call == 2) count = keep_odd(p, p, N);
    if (call == 3) count = hd_reduce_by_key(p, p + N, p, p + N, N);
    DRIVER(heddle_sim_fail)("cuMemAlloc", 0, 0, false);
    CHECK_EQUAL(hd_wait(), HD_ERROR_OUT_OF_MEMORY);
    CHECK_EQUAL(caught.count, 1);
    CHECK_EQUAL(count, 0);
    CHECK_CONTAINS(caught.file, __FILE__);
    CHECK_HOLDS(p, data, 2 * N);
    exit_with_verdict();
}

// The buffer holds 2^18 of these.
static void host_range_in_pieces(void) {
    enum { N = (1 << 18) + 5 };
    static double complex on_host[N];
    double complex *on_device = hd_new(double complex, N);
    for (long k = 0; k < N; k++) on_host[k] = 1;
    hd_inclusive_scan(on_device, on_host, N);
    CHECK_EQUAL(keep_odd(on_host, on_device, N), N / 2 + 1);
    for (long k = 0; k < N; k++) CHECK(on_host[k] == (k <= N / 2 ? 2 * k + 1 : 1));
}

int main(void) {
    static const int allocations[] = {3, 2, 1, 2};
    for (call = 0; call < LENGTH(allocations); call++)
        for (failing = 1; failing <= allocations[call]; failing++) PASS_IN_CHILD(run_out_of_memory);
    no_wait_without_an_answer();
    host_range_in_pieces();
    return verdict();
}
