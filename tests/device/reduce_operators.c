// Every operator of hd_reduce on every type, with stacked clauses.
#include <complex.h>

#include "device.h"

// Minima are of positive values and maxima of negative ones, where the type has them, so a wrong identity shows.
// Products are of 1, -1 and a few 2s, and sums of small integers, so that no order can overflow or round.
#define UPDATE_NUMBERS(T)                                                                                              \
    T term = (T)(scramble(i) % 100 + 5), below = (T)(-term);                                                           \
    sum += term;                                                                                                       \
    product *= (T)(i % 2500 == 3 ? 2 : i % 7 == 0 ? -1 : 1);                                                           \
    if (term < least) least = term;                                                                                    \
    most = below > most ? below : most

#define UPDATE_BITS(T)                                                                                                 \
    T bit = (T)((uint64_t)1 << scramble(i) % (8 * sizeof(T)) / 2 * 2);                                                 \
    all &= (T)~bit;                                                                                                    \
    any |= bit;                                                                                                        \
    parity ^= (T)scramble(i)

#define NUMBERS(T) T sum = 9, product = 3, least = 120, most = (T)(-120)
#define BITS(T) T all = (T)~2, any = 8, parity = 5
#define REDUCE_NUMBERS hd_reduce(+, sum) hd_reduce(*, product) hd_reduce(min, least) hd_reduce(max, most)
#define REDUCE_BITS hd_reduce(&, all) hd_reduce(|, any) hd_reduce(^, parity)

// Runs the updates in a kernel, then in a host loop, and compares the variables named last.
#define REDUCTION_TEST(name, T, declarations, clauses, updates, ...)                                                   \
    static void name(long n) {                                                                                         \
        T results[2][7] = {{0}};                                                                                       \
        for (int on_host = 0; on_host < 2; on_host++) {                                                                \
            declarations;                                                                                              \
            if (on_host) {                                                                                             \
                for (long i = 0; i < n; i++) {                                                                         \
                    updates;                                                                                           \
                }                                                                                                      \
            } else {                                                                                                   \
                clauses hd_for(i, n) { updates; }                                                                      \
            }                                                                                                          \
            memcpy(results[on_host], (T[7]){__VA_ARGS__}, sizeof results[0]);                                          \
        }                                                                                                              \
        check_context("%ld of " #T, n);                                                                                \
        CHECK_SAME(results[0], results[1], 7);                                                                         \
    }

#define REAL_TEST(name, T)                                                                                             \
    REDUCTION_TEST(name, T, NUMBERS(T), REDUCE_NUMBERS, UPDATE_NUMBERS(T), sum, product, least, most)
// clang-format off
#define INTEGER_TEST(name, T)                                                                                          \
    REDUCTION_TEST(name, T, NUMBERS(T); BITS(T), REDUCE_NUMBERS REDUCE_BITS, UPDATE_NUMBERS(T); UPDATE_BITS(T),        \
                   sum, product, least, most, all, any, parity)
// clang-format on

INTEGER_TEST(signed_chars, signed char)
INTEGER_TEST(unsigned_chars, unsigned char)
INTEGER_TEST(shorts, short)
INTEGER_TEST(ints, int)
INTEGER_TEST(unsigned_ints, unsigned)
INTEGER_TEST(longs, long)
INTEGER_TEST(unsigned_long_longs, unsigned long long)
REAL_TEST(floats, float)
REAL_TEST(doubles, double)

static void booleans(long n) {
    bool all = true, any = false, parity = false, sum = false;
    hd_reduce(&, all) hd_reduce(|, any) hd_reduce(^, parity) hd_reduce(+, sum) hd_for(i, n) {
        all &= i != 40;
        any |= i == 20;
        parity ^= true;
        sum += i >= 256;
    }
    check_context("%ld of bool", n);
    CHECK_EQUAL(all, n <= 40);
    CHECK_EQUAL(any, n > 20);
    CHECK_EQUAL(parity, n % 2);
    CHECK_SAME(&sum, &(bool){n > 256}, 1);
}

static void complex_numbers(long n) {
    float complex sum = 1 + 2 * I;
    double complex product = 2;
    hd_reduce(+, sum) hd_reduce(*, product) hd_for(i, n) {
        sum += 1 - 3 * I;
        product *= I;
    }
    check_context("%ld of complex", n);
    CHECK(crealf(sum) == 1 + n && cimagf(sum) == 2 - 3 * n);
    CHECK(product == (double complex[]){2, 2 * I, -2, -2 * I}[n % 4]);
}

int main(void) {
    static const long lengths[] = {1, 0, 2, 3, 31, 33, 64, 257, 1000, 10007};
    void (*const tests[])(long) = {
        signed_chars,    unsigned_chars,     shorts, ints, unsigned_ints, longs, floats, doubles, booleans,
        complex_numbers, unsigned_long_longs};
    for (long t = 0; t < LENGTH(tests); t++)
        for (long k = 0; k < LENGTH(lengths); k++) tests[t](lengths[k]);
    return verdict();
}
