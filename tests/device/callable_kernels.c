// A function that holds hd_for, hd_reduce or hd_eval is callable from both sides.
#include "device.h"

enum { ROWS = 37, COLUMNS = 21 };

static void fill(long *p, long n, long first) {
    hd_for(i, n) p[i] = first + i;
}

static long sum_from(long start, const long *p, long n) {
    hd_reduce(+, start) hd_for(i, n) start += p[i];
    return start;
}

static long element(const long *p, long k) { return hd_eval(p[k]); }

static long larger(long a, long b) { return a > b ? a : b; }

static long largest_product(const long *p, long n) {
    long best = -1;
    hd_reduce_with(larger, -1, best) hd_for(j, n) hd_for(i, 1, 6, 2) best = larger(best, p[j] * i);
    return best;
}

static long all_four(long *row, long n, long first) {
    fill(row, n, first);
    return sum_from(1000000, row, n) + element(row, n - 1) + largest_product(row, n);
}

static long expected(long n, long first) { return 1000000 + n * first + n * (n - 1) / 2 + 6 * (first + n - 1); }

int main(void) {
    long *rows = hd_new(long, ROWS *COLUMNS), *out = ZEROED(long, ROWS);
    CHECK_EQUAL(all_four(rows, COLUMNS, 5), expected(COLUMNS, 5));
    CHECK_EQUAL(hd_eval(all_four(rows, 9, 2)), expected(9, 2));

    hd_for(j, ROWS) out[j] = all_four(rows + j * COLUMNS, j % COLUMNS + 1, j);
    WAIT();
    for (long j = 0; j < ROWS; j++) CHECK_EQUAL(out[j], expected(j % COLUMNS + 1, j));

    hd_launch(ROWS, 1) {
        long own[COLUMNS], j = hd_block_idx().x;
        out[j] = all_four(own, COLUMNS, 3 * j);
    }
    WAIT();
    for (long j = 0; j < ROWS; j++) CHECK_EQUAL(out[j], expected(COLUMNS, 3 * j));
    hd_free(rows);
    hd_free(out);
    return verdict();
}
