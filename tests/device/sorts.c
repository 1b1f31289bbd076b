// Sorts against qsort, with each key's first position breaking ties.
#include <math.h>

#include "handler.h"
#include "placed.h"

enum spread { RANDOM, FEW, NEAR_ZERO, SKEWED, CLUSTERED, RISING, FALLING, SPREADS };

static int64_t pattern(enum spread spread, long k) {
    uint64_t bits = scramble(k);
    switch (spread) {
    case RANDOM: return (int64_t)bits;
    case FEW: return (int64_t)scramble(bits % 5);
    case NEAR_ZERO: return (int64_t)(bits % 5001) - 2500;
    case SKEWED: return (int64_t)bits >> bits % 64;
    case CLUSTERED: return (int64_t)(scramble(bits % 3) ^ (bits >> 58) << 28 ^ (bits >> 8) % 4000);
    default: return spread == RISING ? k / 3 : -k / 3;
    }
}

static double real_pattern(enum spread spread, long k) {
    static const double special[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 0x1p-140, -0x1p-1070};
    return (spread == RANDOM || spread == FEW || spread == CLUSTERED) && scramble(~k) % 8 == 0
               ? special[k % LENGTH(special)]
               : (double)pattern(spread, k) / 16;
}

typedef struct {
    char bytes[3];
} three;
typedef struct {
    long index, more[2];
} large;

#define DEFINE_CASE(name, Key, Value, make)                                                                            \
    struct name##_row {                                                                                                \
        Key key;                                                                                                       \
        long index;                                                                                                    \
    };                                                                                                                 \
    static int name##_order(const void *first, const void *second) {                                                   \
        const struct name##_row *a = first, *b = second;                                                               \
        int order = (a->key > b->key) - (a->key < b->key) + !!isnan((double)a->key) - !!isnan((double)b->key);         \
        return order ? order : a->index < b->index ? -1 : 1;                                                           \
    }                                                                                                                  \
    static void name(long n, enum spread spread, bool keys_on_device, bool values_on_device) {                         \
        check_context(#name ": %ld in spread %d, on the device %d and %d", n, spread, keys_on_device,                  \
                      values_on_device);                                                                               \
        struct name##_row *rows = calloc(n + 1, sizeof *rows);                                                         \
        Key *keys = calloc(n + 1, sizeof *keys);                                                                       \
        Value *values = calloc(n + 1, sizeof *values);                                                                 \
        size_t tag_bytes = sizeof(Value) < sizeof(long) ? sizeof(Value) : sizeof(long);                                \
        for (long k = 0; k < n; k++) {                                                                                 \
            rows[k] = (struct name##_row){keys[k] = (Key)make(spread, k), k};                                          \
            memcpy((char *)(values + k + 1) - tag_bytes, &k, tag_bytes);                                               \
        }                                                                                                              \
        Key *alone = PLACED(values_on_device, keys, n), *paired = PLACED(keys_on_device, keys, n);                     \
        Value *carried = PLACED(values_on_device, values, n);                                                          \
        hd_sort(alone, n);                                                                                             \
        hd_sort_by_key(paired, carried, n);                                                                            \
        qsort(rows, n, sizeof *rows, name##_order);                                                                    \
        for (long k = 0; k < n; k++) {                                                                                 \
            keys[k] = rows[k].key;                                                                                     \
            memcpy((char *)(values + k + 1) - tag_bytes, &rows[k].index, tag_bytes);                                   \
        }                                                                                                              \
        CHECK_HOLDS(alone, keys, n);                                                                                   \
        CHECK_HOLDS(paired, keys, n);                                                                                  \
        CHECK_HOLDS(carried, values, n);                                                                               \
        discard(alone), discard(paired), discard(carried), free(rows), free(keys), free(values);                       \
    }

DEFINE_CASE(shorts, short, int, pattern)
DEFINE_CASE(bytes, uint8_t, large, pattern)
DEFINE_CASE(ints, int, int, pattern)
DEFINE_CASE(floats, float, three, real_pattern)
DEFINE_CASE(doubles, double, long, real_pattern)
DEFINE_CASE(unsigned_longs, unsigned long, short, pattern)
DEFINE_CASE(longs, long, large, pattern)
DEFINE_CASE(unsigned_ints, unsigned, double, pattern)

struct point {
    float x;
    int number;
};

static void sort_points(struct point *points, long n, float sign) { hd_sort_by(points, n, point, sign * point.x); }

static bool may_follow(struct point a, struct point b) {
    bool tie = a.x == b.x || (isnan(a.x) && isnan(b.x));
    return tie ? a.number < b.number : a.x > b.x || isnan(b.x);
}

// Row 0 is sorted from the host, and the others each by a thread.
static void by_an_expression_and_in_a_kernel(void) {
    enum { ROWS = 9, N = 150 };
    static const long lengths[ROWS] = {N, 0, 1, 2, 16, 17, 64, 97, N};
    struct point *points = ZEROED(struct point, ROWS * N);
    int *out = ZEROED(int, ROWS);
    for (long k = 0; k < ROWS * N; k++) points[k] = (struct point){(float)real_pattern(k / N % 2, k), (int)k};
    sort_points(points, N, -1);
    hd_for(row, 1, ROWS) {
        sort_points(points + row * N, lengths[row], -1);
        int keys[] = {4, (int)row, 4};
        short values[] = {1, 2, 3};
        hd_sort_by_key(keys, values, 3);
        out[row] = values[0] * 100 + values[1] * 10 + values[2];
    }
    WAIT();
    for (long row = 0; row < ROWS; row++) {
        check_context("row %ld", row);
        const struct point *p = points + row * N;
        for (long k = 0; k < lengths[row]; k++) {
            CHECK(p[k].number >= row * N && p[k].number < row * N + lengths[row]);
            CHECK_SAME(&p[k].x, &(float){(float)real_pattern(row % 2, p[k].number)}, 1);
            CHECK(!k || may_follow(p[k - 1], p[k]));
        }
        if (row) CHECK_EQUAL(out[row], row < 4 ? 213 : row == 4 ? 123 : 132);
    }
    hd_free(points), hd_free(out);
}

static void odd_arguments(void) {
    check_context("odd arguments");
    hd_sort((int *)NULL, 0);
    hd_sort_by_key((int *)NULL, (large *)NULL, 0);
    long double wide[] = {NAN, 1 + 0x1p-60L, 1, 0}, *p = wide;
    int n = 3, keys[] = {2, 1};
    hd_sort(p++, n++);
    CHECK(p == wide + 1 && n == 4 && wide[0] == 1 && isnan(wide[2]));
    struct caught caught;
    catch_errors(&caught);
    hd_sort(keys, -2);
    CHECK_CAUGHT(caught, __LINE__ - 1, "negative");
#ifndef HEDDLE_SERIAL
    catch_errors(&caught);
    hd_sort_by_key(keys, keys, 2);
    CHECK_CAUGHT(caught, __LINE__ - 1, "overlap");
#endif
    CHECK_EQUAL(keys[0], 2);
}

int main(void) {
    void (*cases[])(long, enum spread, bool, bool) = {shorts,  bytes,          ints,  floats,
                                                      doubles, unsigned_longs, longs, unsigned_ints};
    static const long lengths[] = {0, 1, 2, 24, 25, 26, 300, 3000};
    if (device_is("cpu"))
        for (long k = 0; k < LENGTH(cases); k++) {
            for (enum spread spread = 0; spread < SPREADS; spread++)
                for (long j = 0; j < LENGTH(lengths); j++) cases[k](lengths[j], spread, j % 2, j % 2);
            // Large enough for several threads, and for buckets that are split again.
            cases[k](40001, RANDOM, true, true);
            if (k % 2 == 0) cases[k](110001, k < 4 ? SKEWED : CLUSTERED, true, true);
        }
    else
        for (long k = 0; k < 5; k++) cases[k](k == 1 ? 4200 : 150, k ? RANDOM : NEAR_ZERO, true, true);
    // That device sorts long ranges in another way.
    for (long k = 0; device_is("check") && k < LENGTH(cases); k++) cases[k](17000, k ? RANDOM : NEAR_ZERO, true, true);
    bytes(40, RANDOM, false, true);
    bytes(40, RANDOM, true, false);
    by_an_expression_and_in_a_kernel();
    odd_arguments();
    return verdict();
}
