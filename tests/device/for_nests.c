// Directly nested loops are one kernel, whose bounds the host evaluates.
#include "device.h"

static void two_dimensions(long rows, long columns) {
    long size = rows * columns, *out = ZEROED(long, size + 1);
    hd_for(row, rows)
        hd_for(column, columns) out[row * columns + column] += row * 100000 + column + 1;
    WAIT();
    check_context("%ld by %ld", rows, columns);
    for (long k = 0; k < size; k++) CHECK_EQUAL(out[k], k / columns * 100000 + k % columns + 1);
    CHECK_EQUAL(out[size], 0);
    hd_free(out);
}

static void three_dimensions_with_steps(long step) {
    int (*out)[12][50] = zeroed_bytes(sizeof(int[9][12][50])), expected[9][12][50] = {0};
    hd_for(k, -4, 5, step) {
        hd_for(j, 1, 11, 3) {
            hd_for(i, 2, 49, step) {
                if ((i + j + k) % 5 == 0) continue;
                out[k + 4][j][i] += (int)(k * 10000 + j * 100 + i);
            }
        }
    }
    WAIT();
    for (long k = -4; k < 5; k += step)
        for (long j = 1; j < 11; j += 3)
            for (long i = 2; i < 49; i += step)
                if ((i + j + k) % 5) expected[k + 4][j][i] = (int)(k * 10000 + j * 100 + i);
    check_context("step %ld", step);
    CHECK_SAME(out, expected, 9);
    hd_free(out);
}

static void eight_dimensions(const long *n) {
    long size = 1;
    for (int axis = 0; axis < 8; axis++) size *= n[axis];
    long extent[8], *out = ZEROED(long, size + 1);
    memcpy(extent, n, sizeof extent);
    hd_for(a, n[0])
        hd_for(b, n[1])
            hd_for(c, n[2])
                hd_for(d, n[3]) {
                    hd_for(e, n[4])
                        hd_for(f, n[5])
                            hd_for(g, n[6])
                                hd_for(h, n[7]) {
                                    long index[8] = {a, b, c, d, e, f, g, h}, flat = 0;
                                    for (int axis = 0; axis < 8; axis++) flat = flat * extent[axis] + index[axis];
                                    out[flat] += flat + 1;
                                }
                }
    WAIT();
    check_context("%ld points", size);
    for (long k = 0; k < size; k++) CHECK_EQUAL(out[k], k + 1);
    CHECK_EQUAL(out[size], 0);
    hd_free(out);
}

// A kernel could neither call strtol nor write the counter.
static int parses;
static long parse(const char *text) {
    parses++;
    return strtol(text, NULL, 10);
}

static void inner_bounds_are_evaluated_once_on_the_host(void) {
    long points = 0;
    hd_reduce(+, points) hd_for(j, parse("6")) hd_for(i, parse("2"), parse("40"), parse("2")) points += i;
    CHECK_EQUAL(points, 6 * 19 * 20);
#ifndef HEDDLE_SERIAL // where loops are plain loops
    CHECK_EQUAL(parses, 4);
#endif
}

static void one_empty_extent_empties_the_nest(void) {
    static const long extents[][3] = {{5, 4, 20}, {5, 0, 0}, {0, 5, 0}, {-3, -4, 0}, {1, 1, 1}};
    for (long k = 0; k < LENGTH(extents); k++) {
        long points = 0;
        hd_reduce(+, points) hd_for(j, extents[k][0]) hd_for(i, extents[k][1]) points++;
        CHECK_EQUAL(points, extents[k][2]);
    }
}

int main(void) {
    static const long extents[] = {0, 1, 2, 3, 16, 17, 33, 100};
    for (long j = 0; j < LENGTH(extents); j++)
        for (long i = 0; i < LENGTH(extents); i++) two_dimensions(extents[j], extents[i]);
    two_dimensions(70001, 1);
    two_dimensions(2, 70001);
    for (long step = 1; step < 5; step++) three_dimensions_with_steps(step);
    eight_dimensions((long[]){2, 3, 2, 1, 3, 2, 5, 7});
    eight_dimensions((long[]){3, 1, 1, 2, 1, 1, 2, 37});
    eight_dimensions((long[]){2, 2, 2, 0, 2, 2, 2, 2});
    inner_bounds_are_evaluated_once_on_the_host();
    one_empty_extent_empties_the_nest();
    return verdict();
}
