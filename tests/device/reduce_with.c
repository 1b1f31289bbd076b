// hd_reduce_with, on types that each calling convention passes in a different way.
#include <limits.h>

#include "device.h"

struct best {
    unsigned value;
    long index;
};

static struct best better(struct best a, struct best b) {
    return b.value < a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

static void index_of_the_minimum(long n, unsigned spread) {
    const struct best none = {UINT_MAX, LONG_MAX};
    struct best best = none, expected = none;
    hd_reduce_with(better, none, best) hd_for(i, n) {
        best = better(best, (struct best){UINT_MAX - (unsigned)(scramble(i) % spread), i});
    }
    for (long i = 0; i < n; i++)
        expected = better(expected, (struct best){UINT_MAX - (unsigned)(scramble(i) % spread), i});
    check_context("%ld of %u values", n, spread);
    CHECK_EQUAL(best.value, expected.value);
    CHECK_EQUAL(best.index, expected.index);
}

struct moments {
    double powers[5];
    long count;
};

static struct moments merge(struct moments a, struct moments b) {
    for (int k = 0; k < 5; k++) a.powers[k] += b.powers[k];
    a.count += b.count;
    return a;
}

static struct moments moments_of(double x) { return (struct moments){{1, x, x * x, x * x * x, x * x * x * x}, 1}; }

struct colour {
    unsigned char red, green, blue;
};

static struct colour darker(struct colour a, struct colour b) {
    return (struct colour){a.red < b.red ? a.red : b.red, a.green & b.green, a.blue < b.blue ? a.blue : b.blue};
}

static struct colour colour_of(long i) { return (struct colour){scramble(i) % 200 + 9, (i & 0xff) | 0x51, 250}; }

static void stacked_with_a_plain_clause(long n) {
    struct moments moments = moments_of(3), expected_moments = moments;
    struct colour white = {255, 255, 255}, colour = {255, 127, 100}, expected_colour = colour;
    long count = 0;
    hd_reduce_with(merge, (struct moments){0}, moments) hd_reduce(+, count) hd_reduce_with(darker, white, colour)
        hd_for(i, n) {
        count++;
        colour = darker(colour_of(i), colour);
        if (i % 3) moments = merge(moments, moments_of((double)(i % 10)));
    }
    for (long i = 0; i < n; i++) {
        expected_colour = darker(colour_of(i), expected_colour);
        if (i % 3) expected_moments = merge(expected_moments, moments_of((double)(i % 10)));
    }
    check_context("%ld values", n);
    CHECK_EQUAL(count, n);
    CHECK_SAME(&moments, &expected_moments, 1);
    CHECK_SAME(&colour, &expected_colour, 1);
}

static unsigned long modulus;
static unsigned long times(unsigned long a, unsigned long b) { return a * b % modulus; }

static void the_function_reads_a_global(long n) {
    modulus = n % 2 ? 1000003 : 998244353;
    unsigned long product = 2, expected = 2;
    int identities = 0;
    hd_reduce_with(times, (identities++, 1), product) hd_for(i, n) product = times(product, i + 1);
    for (long i = 0; i < n; i++) expected = times(expected, i + 1);
    CHECK_EQUAL(product, expected);
    CHECK_EQUAL(identities, 1);
}

int main(void) {
    for (long n = 0; n < 50000; n = n * 5 + 1) {
        index_of_the_minimum(n, 1);
        index_of_the_minimum(n, 300);
        stacked_with_a_plain_clause(n);
        the_function_reads_a_global(n);
    }
    return verdict();
}
