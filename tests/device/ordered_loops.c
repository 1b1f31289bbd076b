// A thread's own loop rounds in the order that is written. Intel's OpenCL runtime would reorder these in each thread
// that it does not run in a vector, which in a kernel that may print is every one.
#include "device.h"

enum { THREADS = 45 };

struct results {
    double wide;
    float plain, chosen, either_way, twice, product, quotient, counter, least, in_memory[2];
};

static void accumulate(struct results *out, const float *x, long n) {
    struct results own = {.product = 1, .quotient = 1, .least = 1};
    for (long k = 0; k < n; k++) own.wide += 1 / (double)x[k];
    for (long k = 0; k < n; k++) own.plain += x[k];
    for (long k = 0; k < n; k++)
        if (x[k] > 0) own.chosen -= x[k];
    for (long k = 0; k < n; k++) own.either_way = x[k] > 0 ? own.either_way + x[k] : own.either_way - x[k + 1];
    for (long k = 0; k < n; k++) own.twice = own.twice + x[k] + x[k + 1];
    for (long k = 0; k < n; k++) own.product *= 1 + x[k] / 8;
    for (long k = 0; k < n; k++) own.quotient /= 1 + x[k] / 8;
    for (long k = 0; k < n; k++) own.counter += 0.3f;
    for (long k = 0; k < n; k++) {
        float zero = x[k] * 0;
        own.least = zero < own.least ? zero : own.least;
    }
    for (long k = 0; k < n; k++) own.in_memory[n % 2] += x[k];
    *out = own;
}

int main(int argc, char **argv) {
    (void)argv;
    long n = 200 + argc;
    float *x = ZEROED(float, n + THREADS + 1);
    for (long k = 0; k <= n + THREADS; k++) x[k] = (float)(fraction(k) - 0.3);
    struct results *out = ZEROED(struct results, THREADS);
    hd_for(t, THREADS) {
        accumulate(out + t, x + t, n);
        if (out[t].product <= 0) printf("thread %ld has lost its product\n", t);
    }
    WAIT();
    for (long t = 0; t < THREADS; t++) {
        struct results expected;
        accumulate(&expected, x + t, n);
        check_context("thread %ld", t);
        CHECK_SAME(&out[t].wide, &expected.wide, 1);
        CHECK_SAME(&out[t].plain, &expected.plain, 10);
    }
    return verdict();
}
