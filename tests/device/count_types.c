// hd_count decides as == does, for every mix of element and value type. With no kernel, this is also C++.
#include <heddle.h>
#include <limits.h>
#include <math.h>

#include "check.h"

#pragma GCC diagnostic ignored "-Wsign-compare"

// Values that a narrower type, another signedness or a rounding would confuse.
static const long integers[] = {0,          1,
                                -1,         44,
                                300,        255,
                                -128,       65535,
                                65536 + 44, INT_MAX,
                                INT_MIN,    UINT_MAX,
                                1L << 24,   (1L << 24) + 1,
                                1L << 53,   (1L << 53) + 1,
                                LONG_MAX,   LONG_MAX - 1,
                                LONG_MIN,   (1L << 32) + 44};
static const double reals[] = {-0.0, 0.1, (float)0.1, 44.5, 0x1p64, 0x1p-149, INFINITY, NAN};
enum { INTEGERS = LENGTH(integers), VALUES = INTEGERS + LENGTH(reals), N = 11 * VALUES + 5 };

#define VALUE(T, k) ((k) >= INTEGERS && (T)0.5 > 0 ? (T)reals[(k) % INTEGERS] : (T)integers[(k) % INTEGERS])

#define COUNT_AS(V)                                                                                                    \
    for (int k = 0; k < VALUES; k++) {                                                                                 \
        V value = VALUE(V, k);                                                                                         \
        long expected = 0;                                                                                             \
        for (int i = 0; i < N; i++) expected += elements[i] == value;                                                  \
        check_context("value %d as " #V " among %s", k, element_type);                                                 \
        CHECK_EQUAL(hd_count(elements, N, value), expected);                                                           \
        CHECK_EQUAL(hd_count(on_device, N, value), expected);                                                          \
    }

#define ELEMENT_TEST(name, T)                                                                                          \
    static void name(void) {                                                                                           \
        const char *element_type = #T;                                                                                 \
        T elements[N], *on_device = hd_new(T, N);                                                                      \
        for (int i = 0; i < N; i++) elements[i] = VALUE(T, i % VALUES);                                                \
        hd_copy(on_device, elements, N);                                                                               \
        COUNT_AS(signed char);                                                                                         \
        COUNT_AS(int);                                                                                                 \
        COUNT_AS(unsigned);                                                                                            \
        COUNT_AS(long);                                                                                                \
        COUNT_AS(unsigned long);                                                                                       \
        COUNT_AS(float);                                                                                               \
        COUNT_AS(double);                                                                                              \
        hd_free(on_device);                                                                                            \
    }

ELEMENT_TEST(booleans, bool)
ELEMENT_TEST(chars, char)
ELEMENT_TEST(unsigned_chars, unsigned char)
ELEMENT_TEST(shorts, short)
ELEMENT_TEST(unsigned_shorts, unsigned short)
ELEMENT_TEST(ints, int)
ELEMENT_TEST(unsigned_ints, unsigned)
ELEMENT_TEST(longs, long)
ELEMENT_TEST(unsigned_long_longs, unsigned long long)
ELEMENT_TEST(floats, float)
ELEMENT_TEST(doubles, double)

static void pointers_and_enumerations(void) {
    check_context("other types");
    int cells[2];
    int *const pointers[] = {cells, NULL, cells + 1, cells, NULL, NULL};
    CHECK_EQUAL(hd_count(pointers, 6, &cells[0]), 2);
    CHECK_EQUAL(hd_count(pointers, 6, (int *)NULL), 3);
    enum suit { CLUBS, HEARTS } hand[] = {HEARTS, CLUBS, HEARTS};
    CHECK_EQUAL(hd_count(hand, 3, HEARTS), 2);
    CHECK_EQUAL(hd_count("one\ntwo\n", 8, '\n'), 2);
}

int main(void) {
    void (*const tests[])(void) = {booleans,      chars, unsigned_chars,      shorts, unsigned_shorts, ints,
                                   unsigned_ints, longs, unsigned_long_longs, floats, doubles};
    for (long k = 0; k < LENGTH(tests); k++) tests[k]();
    pointers_and_enumerations();
    return verdict();
}
