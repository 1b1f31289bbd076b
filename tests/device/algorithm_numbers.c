// The precompiled algorithms against plain loops, for each type, on seeded data at edge lengths and every alignment.
#include <complex.h>
#include <math.h>
#include <sys/mman.h>

#include "device.h"

// Around a pack, a vector, a batch and a block. The CPU's longer ones also cross shares and the pieces of a search.
static const unsigned lengths[] = {0, 1, 2, 15, 33, 127, 257, 1100, 4099, 20011, 150001};
enum { DEVICE_LENGTHS = 8, MOST = 150001 + 16 };

static uint64_t seed;

// Few values make ties, and the ends of a type's range are where an identity could leak.
static long draw_integer(int kind) {
    uint64_t bits = scramble(seed++);
    if (kind == 0) return (long)bits;
    return kind == 1 ? (long)(bits % 7) - 3 : kind == 2 ? -1 : bits % 999 != 0;
}

static double draw_real(int kind) {
    static const double special[] = {NAN, -NAN, 0.0, -0.0, INFINITY, -INFINITY, 0x1p-140, -2};
    uint64_t bits = scramble(seed++);
    if (kind == 0) return (fraction(bits) - 0.5) * 1e6;
    return special[kind == 1 ? bits % 8 : kind == 2 ? bits % 2 : bits % 4];
}

#define IS_NAN(x) isnan((double)(x))

#define CHECK_READS(T)                                                                                                 \
    do {                                                                                                               \
        T value = data[n ? scramble(seed++) % n : 0];                                                                  \
        long count = 0, first = n, least = 0, greatest = 0;                                                            \
        for (long k = 0; k < n; k++) {                                                                                 \
            if (data[k] == value && !count++) first = k;                                                               \
            if (data[k] < data[least] || (IS_NAN(data[least]) && !IS_NAN(data[k]))) least = k;                         \
            if (data[k] > data[greatest] || (IS_NAN(data[greatest]) && !IS_NAN(data[k]))) greatest = k;                \
        }                                                                                                              \
        CHECK_EQUAL(hd_count(p, n, value), count);                                                                     \
        CHECK_EQUAL(hd_find(p, n, value), first);                                                                      \
        CHECK_EQUAL(hd_min_element(p, n), least);                                                                      \
        CHECK_EQUAL(hd_max_element(p, n), greatest);                                                                   \
        unsigned long sum = 0;                                                                                         \
        for (long k = 0; k < n && !is_real; k++) sum += (unsigned long)data[k];                                        \
        if (!is_real) CHECK_EQUAL(hd_sum(p, n), sum);                                                                  \
    } while (0)

#define CHECK_COMPARISONS(T)                                                                                           \
    do {                                                                                                               \
        memcpy(other, data, (size_t)n * sizeof(T));                                                                    \
        for (int k = 0; n && k < kind % 3; k++) other[scramble(seed++) % n] = (T)draw_integer(1);                      \
        long mismatch = 0, order = 0;                                                                                  \
        while (mismatch < n && data[mismatch] == other[mismatch]) mismatch++;                                          \
        for (long k = 0; k < n && !order; k++) order = (data[k] > other[k]) - (data[k] < other[k]);                    \
        CHECK_EQUAL(hd_mismatch(p, other, n), mismatch);                                                               \
        CHECK_EQUAL(hd_equal(other, p, n), mismatch == n);                                                             \
        CHECK_EQUAL(hd_compare(p, n, other, n + kind % 2), order ? order : -(kind % 2));                               \
    } while (0)

// The element after the range must keep its value.
#define CHECK_HOLDS(T, ...)                                                                                            \
    do {                                                                                                               \
        for (long k = 0; k < n; k++) other[k] = (T)(__VA_ARGS__);                                                      \
        other[n] = data[n];                                                                                            \
        hd_copy(result, p, n + 1);                                                                                     \
        CHECK_SAME(result, other, n + 1);                                                                              \
    } while (0)

#define CHECK_WRITING(T)                                                                                               \
    do {                                                                                                               \
        hd_reverse(p, n);                                                                                              \
        CHECK_HOLDS(T, data[n - 1 - k]);                                                                               \
        hd_fill(p, n, data[0]);                                                                                        \
        CHECK_HOLDS(T, data[0]);                                                                                       \
        hd_iota(p, n, -70);                                                                                            \
        CHECK_HOLDS(T, k - 70);                                                                                        \
    } while (0)

#define TYPE_TEST(name, T)                                                                                             \
    static void name(void *memory, unsigned length, int kind) {                                                        \
        const long n = length;                                                                                         \
        static T data[MOST], other[MOST], result[MOST];                                                                \
        const bool is_real = (T)0.5 > 0;                                                                               \
        T *p = (T *)memory + scramble(seed++) % 16;                                                                    \
        check_context("%ld " #T " of kind %d at %p", n, kind, (void *)p);                                              \
        for (long k = 0; k <= n; k++) data[k] = is_real ? (T)draw_real(kind) : (T)draw_integer(kind);                  \
        hd_copy(p, data, n + 1);                                                                                       \
        CHECK_READS(T);                                                                                                \
        CHECK_COMPARISONS(T);                                                                                          \
        CHECK_WRITING(T);                                                                                              \
    }

TYPE_TEST(signed_chars, signed char)
TYPE_TEST(unsigned_chars, unsigned char)
TYPE_TEST(shorts, short)
TYPE_TEST(unsigned_shorts, unsigned short)
TYPE_TEST(ints, int)
TYPE_TEST(unsigned_ints, unsigned)
TYPE_TEST(longs, long)
TYPE_TEST(unsigned_longs, unsigned long)
TYPE_TEST(floats, float)
TYPE_TEST(doubles, double)

// Whole numbers take a path without doubles.
static void floats_count_up_in_double(void) {
    static const double firsts[] = {0.1, 0x1p24 - 3, -0x1p25 - 7, 0x1p53 - 4, 0x1p60, -0.0, -1e30};
    float *p = hd_new(float, 10), actual[10], expected[10];
    for (long first = 0; first < LENGTH(firsts); first++) {
        check_context("from %a", firsts[first]);
        for (int k = 0; k < 10; k++) expected[k] = (float)(firsts[first] + k);
        hd_iota(p, 10, firsts[first]);
        hd_copy(actual, p, 10);
        CHECK_SAME(actual, expected, 10);
    }
    hd_free(p);
}

// Long enough for several blocks, and on the check device for several batches in each thread.
static void finds_at_each_depth(int *p, long n) {
    hd_iota(p, n, 0);
    for (long k = n - 1; k > 0; k = k * 3 / 5) {
        check_context("index %ld of %ld", k, n);
        CHECK_EQUAL(hd_find(p + 1, n - 1, k), k - 1);
        CHECK_EQUAL(hd_lower_bound(p, n, k), k);
    }
    CHECK_EQUAL(hd_sum(p, n), n * (n - 1) / 2);
    CHECK_EQUAL(hd_max_element(p, n), n - 1);
    hd_fill(p, n, 0x01010101);
    CHECK_EQUAL(hd_count((char *)p, 4 * n, 1), 4 * n);
}

static void bounds(double *p) {
    const double sorted[] = {-INFINITY, -1, -0.0, 0.0, 0.0, 2, 2, INFINITY, NAN, NAN};
    const double values[] = {-INFINITY, -2, 0, 1, 2, INFINITY};
    const long lower[] = {0, 1, 2, 5, 5, 7}, upper[] = {1, 1, 5, 5, 7, 8};
    hd_copy(p, sorted, LENGTH(sorted));
    for (long k = 0; k < LENGTH(values); k++) {
        check_context("bounds of %g", values[k]);
        CHECK_EQUAL(hd_lower_bound(p, LENGTH(sorted), values[k]), lower[k]);
        CHECK_EQUAL(hd_upper_bound(p, LENGTH(sorted), values[k]), upper[k]);
    }
    CHECK_EQUAL(hd_lower_bound(p, 7, 3), 7);
    hd_fill(p, 40, INFINITY);
    CHECK_EQUAL(hd_min_element(p, 40), 0);
}

#define COMPLEX_TEST(name, T)                                                                                          \
    static void name(void *memory) {                                                                                   \
        T data[] = {1 + 2 * I, 2 + I, -0.0, 1, 1 + 2 * I}, *p = (T *)((char *)memory + sizeof(T) / 2);                 \
        check_context(#T);                                                                                             \
        hd_copy(p, data, 5);                                                                                           \
        CHECK_EQUAL(hd_count(p, 5, 1 + 2 * I), 2);                                                                     \
        CHECK_EQUAL(hd_find(p, 5, 0), 2);                                                                              \
        CHECK_EQUAL(hd_find(p, 5, 1), 3);                                                                              \
        CHECK(hd_sum(p, 5) == 5 + 5 * I);                                                                              \
        CHECK_EQUAL(hd_mismatch(p + 2, ((const int[]){0, 1, 1}), 3), 2);                                               \
        hd_fill(p + 3, 2, 1 + 2 * I);                                                                                  \
        CHECK_EQUAL(hd_mismatch(p, data, 5), 3);                                                                       \
    }

COMPLEX_TEST(complex_floats, float complex)
COMPLEX_TEST(complex_doubles, double complex)

// Structs of bytes, at any address, take every word size.
#define CHECK_STRUCTS(size)                                                                                            \
    for (int offset = 0; offset <= 8; offset += offset + !offset) {                                                    \
        struct {                                                                                                       \
            unsigned char bytes[size];                                                                                 \
        } a, b, result[N + 1], *p = (void *)(memory + offset);                                                         \
        for (int k = 0; k < (size); k++) a.bytes[k] = (unsigned char)k, b.bytes[k] = (unsigned char)~k;                \
        check_context("structs of %d at offset %d", size, offset);                                                     \
        hd_fill(p, N + 1, a);                                                                                          \
        hd_fill(p, 10, b);                                                                                             \
        hd_reverse(p, N);                                                                                              \
        hd_copy(result, p, N + 1);                                                                                     \
        for (int k = 0; k <= N; k++) CHECK_SAME(result + k, k >= N - 10 && k < N ? &b : &a, 1);                        \
    }

static void structs(char *memory) {
    enum { N = 37 };
    CHECK_STRUCTS(3);
    CHECK_STRUCTS(4);
    CHECK_STRUCTS(16);
    CHECK_STRUCTS(24);
}

// Most of the range cannot be read.
static void searches_stop_early(void) {
    enum { READABLE = 1 << 20, LONG = 64 << 20 };
    char *p = mmap(NULL, LONG, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (p == MAP_FAILED || mprotect(p, READABLE, PROT_READ | PROT_WRITE)) abort();
    check_context("an early answer");
    p[5000] = 1;
    CHECK_EQUAL(hd_find(p, LONG, 1), 5000);
    CHECK_EQUAL(hd_mismatch(p, p + 1, LONG - 1), 4999);
    munmap(p, LONG);
}

static void in_memory(void *memory, bool is_brief) {
    void (*const tests[])(void *, unsigned, int) = {signed_chars, unsigned_chars, shorts, unsigned_shorts,
                                                    ints,         unsigned_ints,  longs,  unsigned_longs,
                                                    floats,       doubles};
    for (long t = 0; t < LENGTH(tests); t++)
        for (long k = 0; k < (is_brief ? DEVICE_LENGTHS : LENGTH(lengths)); k++)
            for (int kind = 0; kind < 4; kind++)
                if (kind == (t + k) % 4 || (!is_brief && k < DEVICE_LENGTHS)) tests[t](memory, lengths[k], kind);
    finds_at_each_depth(memory, device_is("cuda") ? 17000 : 2 * MOST);
    bounds(memory);
    complex_floats(memory);
    complex_doubles(memory);
    structs(memory);
}

int main(void) {
    static double on_host[MOST + 1];
    double *on_device = hd_new(double, MOST + 1);
    in_memory(device_is("cpu") ? on_host : on_device, !device_is("cpu"));
    hd_free(on_device);
    searches_stop_early();
    floats_count_up_in_double();
    return verdict();
}
