// Scans give a plain loop's integers, and the bits of the documented order for floating point, in every place.
#include <complex.h>
#include <math.h>

#include "handler.h"
#include "placed.h"

// The manual's definition: scan each sixteenth by itself, and add to it the last result before it.
#define DEFINE_REFERENCE(name, T)                                                                                      \
    static void name(T *p, long n) {                                                                                   \
        long part = 1;                                                                                                 \
        while (16 * part < n) part *= 16;                                                                              \
        for (long first = 0; first < n && n > 1; first += part) {                                                      \
            long length = n - first < part ? n - first : part;                                                         \
            name(p + first, length);                                                                                   \
            for (long k = 0; first && k < length; k++) p[first + k] += p[first - 1];                                   \
        }                                                                                                              \
    }

#define DEFINE_CASE(name, To, From, scan_by_hand, element)                                                             \
    static void name(long n, bool to_device, bool from_device) {                                                       \
        check_context(#name " of %ld, on the device %d and %d", n, to_device, from_device);                            \
        From *data = malloc(sizeof *data * (n + 1));                                                                   \
        To *sums = calloc(n + 2, sizeof *sums);                                                                        \
        for (long k = 0; k < n; k++) sums[k + 1] = (To)(data[k] = (From)(element));                                    \
        scan_by_hand(sums + 1, n);                                                                                     \
        const From *from = PLACED(from_device, data, n);                                                               \
        To *to = PLACED(to_device, sums, n);                                                                           \
        hd_inclusive_scan(to, from, n);                                                                                \
        CHECK_HOLDS(to, sums + 1, n);                                                                                  \
        if (sizeof(To) == sizeof(From)) {                                                                              \
            hd_memcpy(to, data, sizeof *to * n);                                                                       \
            hd_exclusive_scan(to, to, n);                                                                              \
        } else hd_exclusive_scan(to, from, n);                                                                         \
        CHECK_HOLDS(to, sums, n);                                                                                      \
        discard((void *)from), discard(to), free(data), free(sums);                                                    \
    }

DEFINE_REFERENCE(order_floats, float)
DEFINE_REFERENCE(order_doubles, double)
DEFINE_REFERENCE(order_complex_floats, float complex)
DEFINE_REFERENCE(order_complex_doubles, double complex)
#define RUNNING_SUM(p, n)                                                                                              \
    for (long j = 1; j < (n); j++) (p)[j] = (__typeof__(*(p)))((uint64_t)(p)[j] + (uint64_t)(p)[j - 1])

static double mixed(long k) { return k < 2 ? -0.0 : ldexp(fraction(k) - 0.4, (int)(scramble(~k) % 24)); }

DEFINE_CASE(ints, int, int, RUNNING_SUM, scramble(k))
DEFINE_CASE(floats, float, float, order_floats, mixed(k))
DEFINE_CASE(longs, long, long, RUNNING_SUM, scramble(k))
DEFINE_CASE(doubles, double, double, order_doubles, mixed(k))
DEFINE_CASE(bytes, uint8_t, uint8_t, RUNNING_SUM, scramble(k))
DEFINE_CASE(shorts_to_longs, long, short, RUNNING_SUM, scramble(k))
DEFINE_CASE(flags_to_ints, int, bool, RUNNING_SUM, scramble(k) % 3)
DEFINE_CASE(complex_floats, float complex, float complex, order_complex_floats, mixed(k) + mixed(k + 7) * I)
DEFINE_CASE(complex_doubles, double complex, double complex, order_complex_doubles, mixed(k) + mixed(k + 7) * I)

static void in_a_kernel(void) {
    enum { ROWS = 5, N = 600 };
    static float expected[ROWS][N + 1];
    float (*rows)[N + 1] = (float (*)[N + 1]) ZEROED(float, ROWS *(N + 1));
    long *last = ZEROED(long, ROWS);
    for (long row = 0; row < ROWS; row++) {
        long n = row * N / (ROWS - 1);
        for (long k = 0; k < n; k++) rows[row][k] = expected[row][k] = (float)mixed(k);
        order_floats(expected[row], n);
    }
    hd_for(row, ROWS) {
        hd_inclusive_scan(rows[row], rows[row], row * N / (ROWS - 1));
        int own[] = {5, (int)row, -2, 9};
        hd_exclusive_scan(own, own, 4);
        last[row] = 100 * own[0] + own[3];
    }
    WAIT();
    check_context("in a kernel");
    CHECK_SAME(rows[0], expected[0], ROWS * (N + 1));
    for (long row = 0; row < ROWS; row++) CHECK_EQUAL(last[row], 3 + row);
    hd_free(rows), hd_free(last);
}

static void odd_arguments(void) {
    check_context("odd arguments");
    int p[] = {1, 2, 3, 4}, *to = p, *from = p, n = 3;
    hd_inclusive_scan(to++, from++, n++);
    CHECK(to == p + 1 && from == p + 1 && n == 4 && p[2] == 6 && p[3] == 4);
    hd_exclusive_scan((int *)NULL, (int *)NULL, 0);
    long double wide[] = {0x1p63L, 1, 1};
    hd_inclusive_scan(wide, wide, 3);
    CHECK(wide[2] == 0x1p63L + 2);

    struct caught caught;
    catch_errors(&caught);
    hd_inclusive_scan(p, p, -1);
    CHECK_CAUGHT(caught, __LINE__ - 1, "negative");
#ifndef HEDDLE_SERIAL
    catch_errors(&caught);
    hd_inclusive_scan(p + 1, p, 3);
    CHECK_CAUGHT(caught, __LINE__ - 1, "overlaps");
#endif
    CHECK(p[1] == 3 && p[2] == 6);
}

int main(void) {
    void (*cases[])(long, bool, bool) = {ints,          floats,         longs,          doubles, bytes, shorts_to_longs,
                                         flags_to_ints, complex_floats, complex_doubles};
    bool is_fast = device_is("cpu");
    static const long lengths[] = {0, 1, 17, 4096, 15, 16, 31, 32, 33, 257, 4095, 32768, 65536, 65537, 1200000};
    for (long k = 0; k < LENGTH(cases); k++) {
        cases[k](is_fast ? 140001 : 4500, true, true);
        for (long j = 0; j < (is_fast ? LENGTH(lengths) - (k > 1) : k < 2 ? 4 : 0); j++)
            cases[k](lengths[j], j % 2 || !is_fast, j % 2 || !is_fast);
    }
    // A GPU's tile 16 is the first to use a group's total.
    floats(17 * 4096 + 1, true, true);
    ints(300, false, true);
    ints(300, true, false);
    in_a_kernel();
    odd_arguments();
    return verdict();
}
