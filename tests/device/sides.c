// Exactly one side of hd_host_only and hd_device_only runs, and the statement keeps its meaning.
#include "device.h"

static int host_calls;

static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

// Each host branch holds something that a kernel may not reach.
static int shielded(void) {
    int trace = 0;
    hd_host_only {
        FILE *file = tmpfile();
        if (file) fclose(file);
        __asm__ volatile("");
        host_calls++;
        trace += factorial(3);
    }
    if (hd_on_host()) free(malloc(1));
    trace += hd_on_device() ? 100 : getenv("HEDDLE_NO_SUCH_SETTING") != NULL;
    if (!hd_on_device() && trace > 1000) exit(1);
    if (hd_on_device()) return trace;
    fflush(stdout);
    return trace + 10;
}

static int commas(void) {
    int a = 0, b = 0;
    hd_host_only a++, b += 2;
    hd_device_only a += 3, b += 4;
    return a * 10 + b;
}

static int jumps(void) {
    int rounds = 0, tails = 0;
    for (int k = 0; k < 5; k++) {
        rounds++;
        if (k == 1) hd_device_only break;
        if (k == 3) hd_host_only break;
        hd_host_only continue;
        tails++;
    }
    switch (rounds) {
    case 2: hd_device_only break; return -1;
    default: tails += 5;
    }
    hd_device_only return rounds * 10 + tails;
    return -(rounds * 10 + tails);
}

static int outer_else(bool condition) {
    int trace = 0;
    if (condition) hd_host_only trace += 1;
    else trace += 10;
    if (condition) hd_device_only trace += 100;
    else trace += 1000;
    return trace;
}

static int nested(void) {
    int trace = 0;
    hd_host_only hd_device_only trace += 1;
    hd_device_only hd_host_only trace += 2;
    hd_device_only for (int k = 0; k < 2; k++) hd_device_only trace += 4;
    return trace;
}

enum { RESULTS = 7 };

static void run_all(int *results) {
    const int all[RESULTS] = {shielded(),
                              commas(),
                              jumps(),
                              outer_else(true),
                              outer_else(false),
                              nested(),
                              hd_on_host() * 2 + hd_on_device()};
    memcpy(results, all, sizeof all);
}

// hd_launch is an error in device code, unless that side is removed first.
static void mark(int *cell) {
    hd_host_only hd_launch(1, 1) *cell += 1;
    hd_device_only *cell += 10;
}

int main(void) {
    static const int on_host[RESULTS] = {16, 12, -45, 1, 1010, 0, 2},
                     on_device[RESULTS] = {100, 34, 21, 100, 1010, 8, 1};
    int *results = ZEROED(int, 40 * RESULTS);
    hd_for(i, 40) run_all(results + i * RESULTS);
    WAIT();
    for (long i = 0; i < 40; i++) CHECK_SAME(results + i * RESULTS, on_device, RESULTS);
    CHECK_EQUAL(host_calls, 0);
    run_all(results);
    CHECK_SAME(results, on_host, RESULTS);
    CHECK_EQUAL(host_calls, 1);

    int writes = 0;
    mark(results);
    hd_for(i, 1) {
        hd_host_only writes++;
        mark(results);
    }
    WAIT();
    CHECK_EQUAL(results[0], on_host[0] + 11);
    CHECK_EQUAL(writes, 0);
    hd_free(results);
    return verdict();
}
