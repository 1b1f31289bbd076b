// hd_copy_if, hd_unique and hd_reduce_by_key against plain loops.
#include <assert.h>
#include <complex.h>
#include <math.h>

#include "handler.h"
#include "placed.h"

struct record {
    const short tag;
    char text[9];
    char last;
};

static long copy_ints(int *to, const int *from, long n, int limit) {
    return hd_copy_if(to, from, n, x, x % 100 < limit);
}

// The destination has no room to spare.
static void ints(long n, int limit, bool to_device, bool from_device) {
    check_context("%d%% of %ld ints, on the device %d and %d", limit, n, to_device, from_device);
    int *data = malloc(sizeof *data * (n + 1)), *kept = malloc(sizeof *kept * (n + 1));
    long count = 0;
    for (long k = 0; k < n; k++)
        if ((data[k] = (int)(scramble(k) >> 33)) % 100 < limit) kept[count++] = data[k];
    int *from = PLACED(from_device, data, n), *to = PLACED(to_device, data, count);
    CHECK_EQUAL(copy_ints(to, from, n, limit), count);
    CHECK_HOLDS(to, kept, count);
    CHECK_EQUAL(copy_ints(from, from, n, limit), count);
    CHECK_HOLDS(from, kept, count);
    discard(from), discard(to), free(data), free(kept);
}

// A GPU's blocks cannot wait for one whose threads may fail.
static void records_and_a_failure(void) {
    enum { N = 4200 };
    check_context("records");
    struct record *from = ZEROED(struct record, N), *to = ZEROED(struct record, N);
    for (long k = 0; k < N; k++) memcpy(from + k, &(struct record){(short)k, "abc", (char)k}, sizeof *from);
    CHECK_EQUAL(hd_copy_if(to, from, N, r, r.tag % 3 == 1), N / 3);
    for (long k = 0; k < N / 3; k++) CHECK_SAME(to + k, from + 3 * k + 1, 1);
#ifndef HEDDLE_SERIAL
    struct caught caught;
    catch_errors(&caught);
    (void)hd_copy_if(to, from, N, r, (assert(r.tag >= 4096), r.tag % 3 == 1));
    hd_wait();
    CHECK_EQUAL(caught.count, 1);
    CHECK_CONTAINS(caught.message, "r.tag >= 4096");
    hd_set_error_handler(NULL, NULL);
#endif
    hd_free(from), hd_free(to);
}

// Keys change at one place in `rarity`. Values are small, so their sums are exact in any order.
#define DEFINE_RUNS(name, Key, Sum, Value, key)                                                                        \
    static void name(long n, long rarity, bool on_device) {                                                            \
        check_context(#name ": %ld in runs of %ld, on the device %d", n, rarity, on_device);                           \
        Key *keys = malloc(sizeof *keys * (n + 1)), *firsts = malloc(sizeof *firsts * (n + 1));                        \
        Value *values = malloc(sizeof *values * (n + 1));                                                              \
        Sum *sums = calloc(n + 1, sizeof *sums);                                                                       \
        long count = 0;                                                                                                \
        for (long k = 0, run = 0; k < n; k++) {                                                                        \
            run += scramble(k) % rarity == 0;                                                                          \
            keys[k] = (Key)(key);                                                                                      \
            if (!k || keys[k] != keys[k - 1]) firsts[count++] = keys[k];                                               \
            sums[count - 1] += values[k] = (Value)((long)(scramble(~k) % 9) - 3);                                      \
        }                                                                                                              \
        Key *in_keys = PLACED(on_device, keys, n), *out_keys = PLACED(on_device, keys, count);                         \
        Value *in_values = PLACED(on_device, values, n);                                                               \
        Sum *out_sums = PLACED(on_device && n % 2, sums + 1, count);                                                   \
        CHECK_EQUAL(hd_reduce_by_key(out_keys, out_sums, in_keys, in_values, n), count);                               \
        CHECK_HOLDS(out_keys, firsts, count);                                                                          \
        CHECK_HOLDS(out_sums, sums, count);                                                                            \
        CHECK_EQUAL(hd_unique(in_keys, n), count);                                                                     \
        CHECK_HOLDS(in_keys, firsts, count);                                                                           \
        discard(in_keys), discard(out_keys), discard(in_values), discard(out_sums);                                    \
        free(keys), free(firsts), free(values), free(sums);                                                            \
    }

DEFINE_RUNS(int_runs, int, long, short, run * 65536)
DEFINE_RUNS(byte_runs, uint8_t, float, float, run)
DEFINE_RUNS(long_runs, long, double complex, double complex, run << 32)
DEFINE_RUNS(float_runs, float, int, int, run % 3 == 0 ? (k % 2 ? 0.0 : -0.0) : run % 7 ? (double)run : (double)NAN)
DEFINE_RUNS(complex_runs, double complex, double, double, (double)(run / 2) + (double)((run + 1) / 2) * I)

static void in_a_kernel_and_in_place(void) {
    check_context("in a kernel");
    int *out = ZEROED(int, 40);
    hd_for(i, 40) {
        int keys[] = {7, 7, (int)i, 8, 8, 7}, values[] = {1, 2, 4, 8, 16, 32}, odd[6];
        long odds = hd_copy_if(odd, keys, 6, x, x % 2), distinct = hd_unique(odd, odds);
        long runs = hd_reduce_by_key(keys, values, keys, values, 6);
        out[i] = (int)(odds * 10000 + distinct * 1000 + runs * 100 + values[1]);
    }
    WAIT();
    for (long i = 0; i < 40; i++) CHECK_EQUAL(out[i], i == 7 ? 41324 : i == 8 ? 31328 : i % 2 ? 43404 : 31404);
    for (long k = 0; k < 20; k++) out[k] = (int)k / 8, out[20 + k] = 1;
    CHECK_EQUAL(hd_reduce_by_key(out, out + 20, out, out + 20, 20), 3);
    CHECK(out[0] == 0 && out[2] == 2 && out[20] == 8 && out[22] == 4);
    hd_free(out);
}

static void odd_arguments(void) {
    check_context("odd arguments");
    CHECK_EQUAL(copy_ints(NULL, NULL, 0, 1), 0);
    CHECK_EQUAL(hd_unique((int *)NULL, 0), 0);
    long double wide[] = {1, 1, 1 + 0x1p-60L}, *p = wide;
    int n = 3;
    CHECK_EQUAL(hd_unique(p++, n++), 2);
    CHECK(p == wide + 1 && n == 4);
    struct caught caught;
    catch_errors(&caught);
    CHECK_EQUAL(hd_unique(&n, -1), 0);
    CHECK_CAUGHT(caught, __LINE__ - 1, "negative");
    catch_errors(&caught);
    CHECK_EQUAL(copy_ints(&n, &n, -1, 1), 0);
    CHECK(hd_wait() != HD_OK && strstr(caught.message, "hd_copy_if"));
#ifndef HEDDLE_SERIAL
    // Beside its source, so that on every device nothing is written before the count is known.
    int *five = PLACED(true, ((int[]){1, 2, 3, 4, 5}), 5);
    catch_errors(&caught);
    copy_ints(five + 3, five, 4, 100);
    CHECK_EQUAL(hd_wait(), HD_ERROR_INVALID);
    CHECK_CONTAINS(caught.message, "needs at least 4 elements, and its allocation has room for 2");
    catch_errors(&caught);
    hd_reduce_by_key(five, five + 4, five, five, 2);
    CHECK_CAUGHT(caught, __LINE__ - 1, "out of bounds");
    CHECK_HOLDS(five, ((int[]){1, 2, 3, 4, 5}), 5);
    hd_free(five);
#endif
}

int main(void) {
    bool is_fast = device_is("cpu");
    void (*runs[])(long, long, bool) = {int_runs, byte_runs, long_runs, float_runs, complex_runs};
    static const long lengths[] = {0, 1, 65, 4096, 31, 32, 33, 63, 64, 4097, 16384, 300001};
    for (long k = 0; k < (is_fast ? LENGTH(lengths) : 4); k++) {
        bool on_device = k % 2 || !is_fast;
        for (int limit = 0; limit <= 100; limit += 50)
            if (is_fast || limit == 50 || k == 2) ints(lengths[k], limit, on_device, on_device);
        for (long rarity = 1; rarity < (is_fast ? 2000000 : 2); rarity *= 30) int_runs(lengths[k], rarity, on_device);
    }
    for (long k = 0; k < LENGTH(runs); k++) runs[k](k ? 701 : 9001, k ? 3 * k : 3000, true);
    ints(9001, 30, true, true);
    ints(300, 30, false, true);
    ints(300, 30, true, false);
    records_and_a_failure();
    in_a_kernel_and_in_place();
    odd_arguments();
    return verdict();
}
