// Indices that are consecutive everywhere but at an edge, and 64-bit ones on either side of 2^31.
#include "device.h"

static int sign_of(int a, int b) { return (a > b) - (a < b); }

static void neighbours(long n, const int *table) {
    check_context("n = %ld", n);
    CHECK_VALUES(n, table[i == 0 ? n - 1 : i - 1] * 1000L + table[i < n - 1 ? i + 1 : i]);
    CHECK_VALUES(n, table[i + 5 >= n ? i + 5 - n : i + 5] * 1000L + table[i - (i > n / 2)]);
    CHECK_VALUES(n, table[i < 20 ? 3 : 4] * 1000L + (i % 2 ? table[(int)i > 40 ? 40 : (int)i] : -1));
    CHECK_VALUES(n, sign_of(table[i] % 3, table[n - 1 - i] % 3));
}

static void long_indices(long first) {
    check_context("from %ld", first);
    CHECK_VALUES(100, (first + i) % 7 * 1000 + (first + 3 * i) / 1000);
    CHECK_VALUES(100, (double)(first + i) + (float)(first + 2 * i) + (double)(unsigned long)(first + i + 100));
}

// Each way brings a value that is the same for all who take it, so a driver may think that the result is.
static void same_on_each_way(const int *table, int turns) {
    check_context("%d turns", turns);
    CHECK_WRITES(unsigned, 40 * 8, 40, {
        unsigned sum = 0;
        for (int k = 0; k < turns; k++) {
            if (i < 5) sum = sum * 3 + 1;
            out[i * 8 + k] = (unsigned)k;
        }
        out[i * 8 + 7] = sum;
    });
    CHECK_WRITES(double, 40, 40, {
        unsigned sum = 0;
        for (int k = 0; k < turns; k++) sum = i % 3 ? sum + (unsigned)table[k] * 7 : sum * 3 + (unsigned)table[k];
        out[i] = sum;
    });
}

// A row's number differs between threads, but not within a vector.
static void same_in_each_row(int limit) {
    float *out = ZEROED(float, 3 * 32);
    hd_for(y, 3)
        hd_for(x, 32) {
            float kept = 0;
            int counter = (int)(y * 32 + x) & 63;
            for (bool goes_on = true; goes_on;) {
                counter += 32;
                goes_on = counter < limit;
                if (x % 2 == 0) kept = (float)(int)y;
            }
            out[y * 32 + x] = kept;
        }
    WAIT();
    check_context("same in each row");
    for (int k = 0; k < 3 * 32; k++) CHECK_EQUAL(out[k], k % 2 ? 0 : k / 32);
    hd_free(out);
}

static void kept_through_loops(unsigned *out, const int *table, long y, long x, int turns) {
    unsigned sum = 0, other = 1, kept = 3 + (unsigned)y;
    for (int round = 0; round < 4; round++) {
        for (int k = 0; k < turns; k++) {
            if (x == 1) kept = (unsigned)table[0];
            for (int step = 0; step < ((x + y) & 7); step++) sum = sum * 3 + (unsigned)step;
        }
        for (int k = 0; k < 4; k++)
            if (y * 32 + x < 5) other += (unsigned)table[k], kept = (unsigned)k;
    }
    out[0] = sum, out[1] = other, out[2] = kept;
}

// `step` varies only on a way that no thread takes.
static void varies_on_one_way(unsigned *out, int y, int x, int odd, int few) {
    unsigned step = 1, other = 1;
    float sum = 0;
    for (int round = 0; round < 4; round++) {
        if (odd % 2 == 0) {
            if (x % 2 == 0) step = (unsigned)(x > few ? (x + y) * 3 : y);
        } else {
            if (y * 32 + x > few) sum = (short)(round ^ 1);
            else sum += (signed char)step;
            int turns = 0;
            for (bool goes_on = true; goes_on; other = other * 3 + (unsigned)(y * 32 + x)) goes_on = ++turns < few;
        }
    }
    out[0] = step, out[1] = other, out[2] = (unsigned)(int)sum;
}

static void choices_in_rows(const int *table, int odd, int few) {
    unsigned (*out)[3][32][3] = zeroed_bytes(2 * sizeof *out), expected[2][3];
    hd_for(y, 3)
        hd_for(x, 32) kept_through_loops(out[0][y][x], table, y, x, odd);
    hd_launch(1, hd_dim(32, 3)) {
        int y = (int)hd_thread_idx().y, x = (int)hd_thread_idx().x;
        varies_on_one_way(out[1][y][x], y, x, odd, few);
    }
    WAIT();
    check_context("choices in rows");
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 32; x++) {
            kept_through_loops(expected[0], table, y, x, odd);
            varies_on_one_way(expected[1], y, x, odd, few);
            CHECK_SAME(out[0][y][x], expected[0], 3);
            CHECK_SAME(out[1][y][x], expected[1], 3);
        }
    hd_free(out);
}

// A driver may take these for linear in `i`, and compute them by adding a stride.
static void false_strides(unsigned factor, int near_limit) {
    check_context("false strides");
    CHECK_VALUES(32, factor * (1UL << i));
    CHECK_VALUES(300, (short)(i * 256));
    CHECK_VALUES(100, (int)(i + near_limit) + (long)factor);
    CHECK_VALUES(100, (float)((unsigned)i * factor));
}

// A driver may turn the test that opens a kernel into bounds of its loop over the threads.
static void opening_tests(long first, long low, long high) {
    enum { COUNT = 128 };
    char *ran = ZEROED(char, COUNT);
    hd_for(i, first, first + COUNT)
        if (i <= high && i > low) ran[i - first] |= 1;
    hd_for(i, first, first + COUNT)
        if (high - i > low) ran[i - first] |= 2;
    long threads = hd_device_info(hd_current_device())->max_block_threads > 1 ? COUNT / 2 : 1;
    hd_launch(COUNT / threads, threads) {
        long k = hd_global_idx().x;
        if (k <= high && k > low) ran[k] |= 4;
    }
    WAIT();
    check_context("from %ld, between %ld and %ld", first, low, high);
    for (long k = 0, i = first; k < COUNT; k++, i++)
        CHECK_EQUAL(ran[k], (i <= high && i > low) + 2 * (high - i > low) + 4 * (k <= high && k > low));
    hd_free(ran);
}

int main(void) {
    enum { N = 300 };
    int *table = ZEROED(int, N);
    for (int k = 0; k < N; k++) table[k] = (int)(scramble(k) % 1000);
    static const long sizes[] = {5, 16, 33, 64, N}, firsts[] = {-50, 0, INT32_MAX - 300L, INT32_MAX - 50L, 1L << 40};
    for (int k = 0; k < 5; k++) {
        neighbours(sizes[k], table);
        long_indices(firsts[k]);
    }
    static const long bounds[] = {-7, -1, 0, 5, 64};
    for (int k = 0; k < 75; k++) opening_tests(k / 25 * 10 - 10, bounds[k / 5 % 5], bounds[k % 5]);
    false_strides(1103515245U + (unsigned)table[0], INT32_MAX - 20 - table[0] % 2);
    same_on_each_way(table, 6 + table[0] % 2);
    same_in_each_row(96 + table[0] % 2);
    if (hd_device_info(hd_current_device())->max_block_threads > 1)
        choices_in_rows(table, 5 + table[0] % 2 * 2, 2 + table[0] % 2);
    hd_free(table);
    return verdict();
}
