// hd_reduce on fixed-size arrays, where lanes of one vector often update the same element.
#include <math.h>

#include "device.h"

static void histogram(long n, unsigned used) {
    int bins[256], expected[256];
    for (int k = 0; k < 256; k++) bins[k] = expected[k] = k;
    hd_reduce(+, bins) hd_for(i, n) bins[scramble(i) % used]++;
    for (long i = 0; i < n; i++) expected[scramble(i) % used]++;
    check_context("%ld values in %u bins", n, used);
    CHECK_SAME(bins, expected, 256);
}

static double coordinate(long i, int axis) { return (double)(scramble(3 * i + axis) % 100000) + 1; }

static void box_and_centre(long n) {
    double low[3] = {INFINITY, INFINITY, 0.5}, centre[3] = {0}, expected_low[3], expected_centre[3] = {0};
    float high[3] = {-INFINITY, -INFINITY, -0.5f}, expected_high[3];
    memcpy(expected_low, low, sizeof low);
    memcpy(expected_high, high, sizeof high);
    hd_reduce(min, low) hd_reduce(max, high) hd_reduce(+, centre) hd_for(i, n) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], coordinate(i, axis));
            high[axis] = fmaxf(high[axis], (float)-coordinate(i, axis));
            centre[axis] += coordinate(i, axis);
        }
    }
    for (long i = 0; i < n; i++)
        for (int axis = 0; axis < 3; axis++) {
            expected_low[axis] = fmin(expected_low[axis], coordinate(i, axis));
            expected_high[axis] = fmaxf(expected_high[axis], (float)-coordinate(i, axis));
            expected_centre[axis] += coordinate(i, axis);
        }
    check_context("%ld points", n);
    CHECK_SAME(low, expected_low, 3);
    CHECK_SAME(high, expected_high, 3);
    CHECK_SAME(centre, expected_centre, 3);
}

static void two_dimensions_of_bytes(long n) {
    unsigned char seen[3][5] = {{128}}, expected[3][5] = {{128}};
    hd_reduce(^, seen) hd_for(j, 7) hd_for(i, n) {
        if (i % 4) seen[j % 3][i % 5] ^= (unsigned char)scramble(i * j);
    }
    for (long j = 0; j < 7; j++)
        for (long i = 0; i < n; i++)
            if (i % 4) expected[j % 3][i % 5] ^= (unsigned char)scramble(i * j);
    check_context("7 by %ld", n);
    CHECK_SAME(seen, expected, 3);
}

int main(void) {
    for (long n = 0; n < 100000; n = n * 8 + 1) {
        histogram(n, 1);
        histogram(n, 3);
        histogram(n, 256);
        box_and_centre(n);
        two_dimensions_of_bytes(n);
    }
    return verdict();
}
