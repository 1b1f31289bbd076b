// Algorithms decide as == and < do, for every mix of two types. With no kernel, this is also C++.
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
enum { INTEGERS = LENGTH(integers), VALUES = INTEGERS + LENGTH(reals), N = 5 * VALUES + 5 };

#define VALUE(T, k) ((k) >= INTEGERS && (T)0.5 > 0 ? (T)reals[(k) % INTEGERS] : (T)integers[(k) % INTEGERS])

// The second range is the first converted, from the k-th element on, so it differs only where that loses something.
#define COMPARE_WITH(V)                                                                                                \
    for (int k = 0; k < VALUES; k++) {                                                                                 \
        V value = VALUE(V, k), others[VALUES];                                                                         \
        long count = 0, first = N, mismatch = VALUES, order = 0;                                                       \
        for (int i = N - 1; i >= 0; i--)                                                                               \
            if (elements[i] == value) count++, first = i;                                                              \
        for (int i = VALUES - 1; i >= 0; i--) {                                                                        \
            others[i] = VALUE(V, (k + i) % VALUES);                                                                    \
            if (elements[k + i] != others[i]) mismatch = i;                                                            \
            if (elements[k + i] < others[i]) order = -1;                                                               \
            if (elements[k + i] > others[i]) order = 1;                                                                \
        }                                                                                                              \
        check_context("value %d as " #V " among %s", k, element_type);                                                 \
        CHECK_EQUAL(hd_count(elements, N, value), count);                                                              \
        CHECK_EQUAL(hd_find(elements, N, value), first);                                                               \
        CHECK_EQUAL(hd_mismatch(elements + k, others, VALUES), mismatch);                                              \
        CHECK_EQUAL(hd_compare(others, VALUES, elements + k, VALUES), -order);                                         \
        for (int i = 0; i < VALUES; i++) {                                                                             \
            CHECK_EQUAL(hd_lower_bound(elements + i, 1, value), elements[i] < value);                                  \
            CHECK_EQUAL(hd_upper_bound(elements + i, 1, value),                                                        \
                        !(value < elements[i]) && !isnan((double)elements[i]));                                        \
        }                                                                                                              \
        if (k % 9 != turn++ % 7) continue;                                                                             \
        CHECK_EQUAL(hd_count(on_device, N, value), count);                                                             \
        CHECK_EQUAL(hd_mismatch(others, on_device + k, VALUES), mismatch);                                             \
    }

// The device, which may be slow, gets some of the cases.
static int turn;

#define ELEMENT_TEST(name, T)                                                                                          \
    static void name(void) {                                                                                           \
        const char *element_type = #T;                                                                                 \
        T elements[N], *on_device = hd_new(T, N);                                                                      \
        for (int i = 0; i < N; i++) elements[i] = VALUE(T, i % VALUES);                                                \
        hd_copy(on_device, elements, N);                                                                               \
        COMPARE_WITH(signed char);                                                                                     \
        COMPARE_WITH(int);                                                                                             \
        COMPARE_WITH(unsigned);                                                                                        \
        COMPARE_WITH(long);                                                                                            \
        COMPARE_WITH(unsigned long);                                                                                   \
        COMPARE_WITH(float);                                                                                           \
        COMPARE_WITH(double);                                                                                          \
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
    CHECK_EQUAL(hd_count(pointers, 6, NULL), 3);
    enum suit { CLUBS, HEARTS } hand[] = {HEARTS, CLUBS, HEARTS};
    CHECK_EQUAL(hd_count(hand, 3, HEARTS), 2);
    CHECK_EQUAL(hd_max_element(pointers, 4), 2);
    CHECK_EQUAL(hd_sum(hand, 3), 2);
    CHECK_EQUAL(hd_count("one\ntwo\n", 8, '\n'), 2);
}

static void wide_numbers(void) {
    check_context("long double");
    long double wide[5], copy[5];
    hd_iota(wide, 5, 0x1p60L);
    hd_fill(copy, 5, 0x1p60L);
    CHECK_EQUAL(hd_find(wide, 5, 0x1p60L + 3), 3);
    CHECK_EQUAL(hd_upper_bound(wide, 5, 0x1p60L + 1), 2);
    CHECK_EQUAL(hd_mismatch(wide, copy, 5), 1);
    CHECK_EQUAL(hd_compare(wide, 5, copy, 5), 1);
    CHECK(hd_sum(wide, 3) == 0x3p60L + 3);
    hd_reverse(wide, 5);
    CHECK_EQUAL(hd_min_element(wide, 5), 4);
    CHECK_EQUAL(hd_count(integers, INTEGERS, 0x1p53L + 1), 1);
    CHECK_EQUAL(hd_lower_bound(integers, 2, 0x1p-70L), 1);
}

#ifdef __cplusplus
static void scoped_enumerations(void) {
    enum class suit : signed char { hearts = -1, clubs };
    const suit hand[] = {suit::hearts, suit::clubs, suit::clubs}, *cards[] = {hand, nullptr};
    CHECK_EQUAL(hd_count(hand, 3, suit::clubs), 2);
    CHECK_EQUAL(hd_upper_bound(hand, 3, suit::hearts), 1);
    CHECK_EQUAL(hd_compare(hand, 2, hand + 1, 2), -1);
    CHECK_EQUAL(hd_find(cards, 2, nullptr), 1);
}
#endif

int main(void) {
    void (*const tests[])(void) = {booleans,      chars, unsigned_chars,      shorts, unsigned_shorts, ints,
                                   unsigned_ints, longs, unsigned_long_longs, floats, doubles};
    for (long k = 0; k < LENGTH(tests); k++) tests[k]();
    pointers_and_enumerations();
    wide_numbers();
#ifdef __cplusplus
    scoped_enumerations();
#endif
    return verdict();
}
