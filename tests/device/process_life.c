// Kernels run before main, after it, and on both sides of a fork.
#include "child.h"
#include "device.h"

static long triangle(long n) {
    long *values = hd_new(long, n), total = 0;
    hd_for(i, n) values[i] = i + 1;
    hd_reduce(+, total) hd_for(i, n) total += values[i];
    hd_free(values);
    return total;
}

static long from_constructor;

// The earliest priority that a program may use.
__attribute__((constructor(101))) static void before_main(void) { from_constructor = triangle(100000); }

static void print_triangle(void) { printf("%ld ", triangle(100000)); }

static bool prints_when_destroyed;

__attribute__((destructor)) static void after_main(void) {
    if (prints_when_destroyed) print_triangle();
}

static void launch_while_exiting(void) {
    atexit(print_triangle);
    prints_when_destroyed = true;
    print_triangle();
}

static void exit_with_work_pending(void) {
    uint64_t *values = hd_new(uint64_t, 1 << 20);
    for (int round = 0; round < 8; round++)
        hd_for(i, 1 << 20) values[i] = scramble(i + round);
}

static void check_clean_run(void (*scenario)(void), const char *output) {
    struct outcome outcome = run_in_child(scenario);
    check_context("printed \"%.60s\" and \"%.100s\"", outcome.output, outcome.errors);
    CHECK_EQUAL(outcome.status, 0);
    CHECK_EQUAL(strcmp(outcome.output, output), 0);
    CHECK_EQUAL(strlen(outcome.errors), 0);
}

int main(void) {
    CHECK_EQUAL(from_constructor, 5000050000);
    // The constructor has used the device, and only the CPU serves a child after that.
    if (!device_is("cpu")) return verdict();
    check_clean_run(print_triangle, "5000050000 ");
    check_clean_run(launch_while_exiting, "5000050000 5000050000 5000050000 ");
    check_clean_run(exit_with_work_pending, "");
    CHECK_EQUAL(triangle(1000), 500500);
    return verdict();
}
