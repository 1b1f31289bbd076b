// Loops that the cpu device may run in another form: short rows as part of a lane's work, and irregular ones as scalar
// code. A new kernel there takes turns between its vector and scalar code, so each of these meets both.
#include <math.h>

#include "device.h"

enum { ROWS = 1237, PLANES = 3 };

static void constant_short_rows(void) {
    long *out = ZEROED(long, PLANES * ROWS * 3), total = 0, expected = 0;
    hd_reduce(+, total) hd_for(z, PLANES) hd_for(y, 5, ROWS + 5) hd_for(x, -1, 4, 2) {
        if (y % 7 == x) continue;
        out[(z * ROWS + y - 5) * 3 + (x + 1) / 2] += z * 100000 + y * 10 + x;
        total += y * x;
    }
    for (long k = 0; k < PLANES * ROWS * 3; k++) {
        long z = k / 3 / ROWS, y = k / 3 % ROWS + 5, x = k % 3 * 2 - 1;
        CHECK_EQUAL(out[k], y % 7 == x ? 0 : z * 100000 + y * 10 + x);
        expected += y % 7 == x ? 0 : y * x;
    }
    CHECK_EQUAL(total, expected);
    hd_free(out);
}

static void rows_of_any_length(long length) {
    int *out = ZEROED(int, ROWS *length + 1);
    hd_for(y, ROWS)
        hd_for(x, length) out[y * length + x] += (int)(y * 100 + x);
    WAIT();
    for (long k = 0; k < ROWS * length; k++) CHECK_EQUAL(out[k], k / length * 100 + k % length);
    CHECK_EQUAL(out[ROWS * length], 0);
    hd_free(out);
}

// The bytes after each row, which its last vector would cover, stay as they were.
static void row_ends_are_exact(long length) {
    enum { PITCH = 80, COUNT = 3 * PITCH };
    unsigned char *in = ZEROED(unsigned char, COUNT), *bytes = ZEROED(unsigned char, COUNT);
    float *reals = ZEROED(float, COUNT);
    for (int k = 0; k < COUNT; k++) in[k] = (unsigned char)(k + 1);
    hd_for(y, 3)
        hd_for(x, length) reals[y * PITCH + x] = bytes[y * PITCH + x] = in[y * PITCH + x];
    WAIT();
    for (int k = 0; k < COUNT; k++) CHECK(bytes[k] == (k % PITCH < length ? in[k] : 0) && reals[k] == bytes[k]);
    hd_free(in), hd_free(bytes), hd_free(reals);
}

static float sum_of(const float *values, const int *order, long length) {
    float sum = 0;
    hd_reduce(+, sum) hd_for(y, ROWS) hd_for(x, length) sum += values[order[y * length + x]];
    return sum;
}

// The second sum has consecutive loads and long rows, so it has no scalar code.
static void gathered_sum_keeps_its_order(void) {
    enum { LENGTH = 75, COUNT = ROWS * LENGTH };
    float *values = ZEROED(float, COUNT), *in_order = ZEROED(float, COUNT), expected = 0;
    int *order = ZEROED(int, COUNT);
    for (long k = 0; k < COUNT; k++) values[k] = (float)((fraction(k) - 0.5) * (double)(1 << k % 23));
    for (long k = 0; k < COUNT; k++) in_order[k] = values[order[k] = (int)(scramble(k) % COUNT)];
    hd_reduce(+, expected) hd_for(y, ROWS) hd_for(x, LENGTH) expected += in_order[y * LENGTH + x];
    for (int round = 0; round < 3; round++) CHECK(sum_of(values, order, LENGTH) == expected);
    hd_free(values);
    hd_free(in_order);
    hd_free(order);
}

// Scalar code keeps these sums in vectors: eight, and the two that are left.
static float weighted_sums(const float *weights, const float *values, const int *order, long row) {
    float sums[10] = {[3] = 1}, all = 0;
    for (long k = row; k < row + row % 53; k += 10)
#pragma unroll
        for (int j = 0; j < 10; j++) sums[j] = fmaf(values[order[k + j]], weights[k + j], sums[j]);
    for (int j = 0; j < 10; j++) all = sums[j] - all;
    return all;
}

static void several_sums_in_a_row(void) {
    enum { COUNT = ROWS + 64 };
    float *values = ZEROED(float, COUNT);
    int *order = ZEROED(int, COUNT);
    for (long k = 0; k < COUNT; k++) values[k] = (float)fraction(k), order[k] = (int)(scramble(k) % COUNT);
    CHECK_WRITES(float, ROWS, ROWS, out[i] = weighted_sums(values, values, order, i));
    hd_free(values);
    hd_free(order);
}

int main(void) {
    constant_short_rows();
    for (long length = 1; length < 40; length += length / 3 + 1) rows_of_any_length(length);
    for (long length = 1; length < 70; length++) row_ends_are_exact(length);
    gathered_sum_keeps_its_order();
    several_sums_in_a_row();
    return verdict();
}
