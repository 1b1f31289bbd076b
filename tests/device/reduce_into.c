// hd_reduce_into leaves its result where a pointer leads, for a count that may be known only at run time.
#include <math.h>

#include "device.h"
#include "handler.h"

enum { N = 3000 };

static float term(long i) { return (float)(fraction(i) - 0.5) * (float)(1 << i % 20); }

static void add_up(float *total, long n) { hd_reduce_into(+, total) hd_for(i, n) *total += term(i); }

static void one_number(void) {
    float expected = 1, *total = hd_new(float, 2), on_host = 1;
    hd_reduce(+, expected) hd_for(i, N) expected += term(i);
    hd_for(k, 2) total[k] = 1;
    add_up(total, N);
    add_up(total, 0);
    add_up(&on_host, N);
    CHECK(hd_eval(total[0]) == expected && on_host == expected);
    CHECK(hd_eval((add_up(total + 1, 1), total[1])) == 1 + term(0));
    hd_free(total);
}

static void count_bins(float *bins, long count, long n) {
    hd_reduce_into(+, bins, count) hd_for(i, n) if (count) bins[i % count] += term(i);
}

// The same bits as an array of that size would give.
static void sized_at_run_time(void) {
    float few[3] = {0}, many[200] = {0}, *bins = ZEROED(float, 205);
    hd_reduce(+, few) hd_for(i, N) few[i % 3] += term(i);
    hd_reduce(+, many) hd_for(i, N) many[i % 200] += term(i);
    count_bins(bins, 3, N);
    count_bins(bins + 4, 200, N);
    count_bins(NULL, 0, N);
    WAIT();
    CHECK_SAME(bins, few, 3);
    CHECK_SAME(bins + 4, many, 200);
    CHECK(bins[3] == 0 && bins[204] == 0);
    hd_free(bins);
}

static void stacked_in_blocks(long count, long block) {
    check_context("%ld bins, blocks of %ld", count, block);
    unsigned char *memory = ZEROED(unsigned char, count + 2), *seen = memory + 1;
    double *least = ZEROED(double, 2);
    long threads = 0;
    least[0] = NAN;
    hd_reduce_into(|, seen, count) hd_reduce_into(min, least, 2) hd_launch(5, block) {
        long i = hd_global_idx().x;
        hd_barrier();
        seen[i % count] |= 1 << i / count % 8;
        least[i % 2] = fmin(least[i % 2], (double)i + 3);
    }
    hd_reduce(+, threads) hd_reduce_into(^, seen, count) hd_launch(1, block) {
        threads++;
        if (!hd_thread_idx().x) seen[count - 1] ^= 128;
    }
    CHECK_EQUAL(threads, block);
    WAIT();
    for (long k = 0; k < count; k++) {
        int bits = 0;
        for (long i = k; i < 5 * block; i += count) bits |= 1 << i / count % 8;
        CHECK_EQUAL(seen[k], k == count - 1 ? bits ^ 128 : bits);
    }
    CHECK(least[0] == 3 && least[1] == 0 && !memory[0] && !memory[count + 1]);
    hd_free(memory), hd_free(least);
}

static void wrong_counts_are_refused(void) {
    struct caught caught;
    float *bins = ZEROED(float, 20000);
    const struct {
        long first, count;
        const char *word;
    } cases[] = {{0, -1, "negative"}, {0, 20000, "64 KiB"}, {19999, 3, "out of bounds"}};
    for (long k = 0; k < LENGTH(cases); k++) {
        catch_errors(&caught);
        count_bins(bins + cases[k].first, cases[k].count, 9);
        CHECK(hd_wait() == HD_ERROR_INVALID);
        CHECK_CONTAINS(caught.message, cases[k].word);
    }
    CHECK(bins[0] == 0);
    hd_free(bins);
}

int main(void) {
    one_number();
    sized_at_run_time();
    stacked_in_blocks(7, 64);
    stacked_in_blocks(601, 40);
    stacked_in_blocks(600, 96);
    wrong_counts_are_refused();
    return verdict();
}
