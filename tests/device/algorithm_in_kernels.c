// In a kernel an algorithm runs in the calling thread, and gives what it gives on the host.
#include <math.h>

#include "device.h"

enum { ROWS = 41, ANSWERS = 16, BINS = 3 };

// Host code calls this too, where it reaches the precompiled kernels.
static void answer(long *out, const float *row, float *scratch, long n) {
    unsigned char own[3] = {44, (unsigned char)n, 44};
    out[0] = hd_count(row, n, 0) + 100 * hd_count(row, n, NAN) + 1000 * (hd_count(own, 3, 44) + hd_count(own, 3, 300));
    out[1] = hd_find(row, n, 2);
    out[2] = hd_min_element(row, n);
    out[3] = hd_max_element(row, n);
    out[4] = hd_sum(own, 3);
    hd_iota(scratch, n, -2);
    hd_fill(scratch, n / 4, -2);
    out[5] = hd_lower_bound(scratch, n, 3);
    out[6] = hd_upper_bound(scratch, n, -2.0);
    hd_reverse(scratch, n);
    out[7] = hd_mismatch(row, row, n) + 100 * hd_equal(scratch, scratch, n);
    out[8] = hd_compare(row, n, scratch, n / 2);
    out[9] = hd_find(scratch, n, -2);
}

static void every_algorithm(void) {
    static const float palette[] = {NAN, -0.0f, 0, 2, -1, 5, NAN};
    float *rows = ZEROED(float, ROWS *ROWS), *scratch = ZEROED(float, ROWS *ROWS), row[ROWS], own[ROWS];
    long *out = ZEROED(long, ROWS *ANSWERS);
    for (long k = 0; k < ROWS * ROWS; k++) rows[k] = palette[scramble(k) % LENGTH(palette)];
    hd_for(n, ROWS) {
        const float *p = rows + n * ROWS;
        long *answers = out + n * ANSWERS;
        answer(answers, p, scratch + n * ROWS, n);
        hd_transform(scratch + n * ROWS, p, n, x, x > 0 ? x : -1);
        answers[10] = hd_count_if(scratch + n * ROWS, n, x, x < 0);
        answers[11] = hd_find_if(p, n, x, x > n % 6);
        answers[12] = hd_all_of(p, n, x, x != 5);
        hd_histogram(answers + 13, BINS, p, n, x, isnan(x) ? BINS : (int)x);
    }
    WAIT();
    for (long n = 0; n < ROWS; n++) {
        long expected[ANSWERS] = {[11] = n, [12] = true};
        memcpy(row, rows + n * ROWS, sizeof row);
        answer(expected, row, own, n);
        for (long k = n - 1; k >= 0; k--) {
            expected[10] += !(row[k] > 0);
            if (row[k] > (float)(n % 6)) expected[11] = k;
            expected[12] &= row[k] != 5;
            if (row[k] >= 0 && row[k] < BINS) expected[13 + (int)row[k]]++;
        }
        check_context("a row of %ld", n);
        CHECK_SAME(out + n * ANSWERS, expected, ANSWERS);
    }
    hd_free(rows);
    hd_free(scratch);
    hd_free(out);
}

// With mixed magnitudes and signs, another order gives other bits.
static void sums_have_one_order(void) {
    static const long lengths[] = {0, 1, 3, 5, 11, 17, 32, 33, 100, 511, 513, 2049, 9001, 70001, 2200003};
    long count = LENGTH(lengths) - (device_is("cpu") ? 0 : 2), most = lengths[count - 1];
    float *data = malloc((size_t)most * sizeof *data), *p = hd_new(float, most);
    for (long k = 0; k < most; k++) data[k] = (float)ldexp(fraction(k) - 0.5, (int)(scramble(~k) % 12));
    hd_copy(p, data, most);
    for (long k = 0; k < count; k++) {
        long n = lengths[k];
        float sums[] = {hd_sum(data, n), hd_sum(p, n), hd_eval(hd_sum(p, n))}, expected = 0;
        hd_reduce(+, expected) hd_for(i, n) expected += p[i];
        check_context("a sum of %ld", n);
#ifdef HEDDLE_SERIAL
        // There a reduction is a plain loop.
        CHECK(fabsf(sums[0] - expected) <= 1e-3f * (float)n);
        expected = sums[0];
#endif
        for (long place = 0; place < LENGTH(sums); place++) CHECK_SAME(sums + place, &expected, 1);
    }
    free(data);
    hd_free(p);
}

int main(void) {
    every_algorithm();
    sums_have_one_order();
    return verdict();
}
