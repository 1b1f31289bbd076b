// hd_count from the host: finds which elements would equal the value, and counts them with a precompiled kernel.
#include <complex.h>
#include <heddle.h>

#include "number.h"

enum {
    BLOCK = 128,
    // A warp's share is consecutive, so that a CPU streams through memory, and long enough to hide the warp's set-up.
    ELEMENTS_PER_THREAD = 64,
    BATCH = 8, // loads that a GPU has in flight for each thread
};

// Defines a function that counts the elements `x` for which the test holds. A ballot counts a whole warp's at once.
#define DEFINE_COUNT(name, T, test)                                                                                    \
    static long name(const void *elements, long n, T a, T b) {                                                         \
        const T *p = elements;                                                                                         \
        long count = 0;                                                                                                \
        hd_reduce(+, count) hd_launch((n - 1) / (BLOCK * ELEMENTS_PER_THREAD) + 1, BLOCK) {                            \
            long width = hd_warp_size(), found = 0;                                                                    \
            long at = (hd_block_idx().x * BLOCK + hd_warp_idx() * width) * ELEMENTS_PER_THREAD;                        \
            long end = n - at < width * ELEMENTS_PER_THREAD ? n : at + width * ELEMENTS_PER_THREAD;                    \
            for (; at + BATCH * width <= end; at += BATCH * width) {                                                   \
                bool holds[BATCH];                                                                                     \
                for (int k = 0; k < BATCH; k++) {                                                                      \
                    T x = p[at + k * width + hd_lane()];                                                               \
                    holds[k] = (test);                                                                                 \
                }                                                                                                      \
                for (int k = 0; k < BATCH; k++) found += hd_mask_count(hd_ballot(holds[k]));                           \
            }                                                                                                          \
            for (at += hd_lane(); at < end; at += width) {                                                             \
                T x = p[at];                                                                                           \
                count += (test);                                                                                       \
            }                                                                                                          \
            count += hd_lane() == 0 ? found : 0;                                                                       \
        }                                                                                                              \
        return (void)b, count;                                                                                         \
    }

DEFINE_COUNT(count_equal8, uint8_t, x == a)
DEFINE_COUNT(count_equal16, uint16_t, x == a)
DEFINE_COUNT(count_equal32, uint32_t, x == a)
DEFINE_COUNT(count_equal64, uint64_t, x == a)
DEFINE_COUNT(count_between32, uint32_t, x - a <= b - a)
DEFINE_COUNT(count_between64, uint64_t, x - a <= b - a)
DEFINE_COUNT(count_between128, wide_bits, x - a <= b - a)
DEFINE_COUNT(count_floats, float, x == a)
DEFINE_COUNT(count_doubles, double, x == a)
DEFINE_COUNT(count_complex_floats, float complex, x == a)
DEFINE_COUNT(count_complex_doubles, double complex, x == a)

static long count_integers(const void *p, long n, int type, const void *value, int value_type) {
    struct integer_range range = hd_impl_equal_integers(type, value, value_type);
    if (range.is_empty) return 0;
    bool is_one = range.least == range.greatest;
    switch (type_bytes(type)) {
    case 1: return count_equal8(p, n, (uint8_t)range.least, 0);
    case 2: return count_equal16(p, n, (uint16_t)range.least, 0);
    case 4: return (is_one ? count_equal32 : count_between32)(p, n, (uint32_t)range.least, (uint32_t)range.greatest);
    case 8: return (is_one ? count_equal64 : count_between64)(p, n, (uint64_t)range.least, (uint64_t)range.greatest);
    default: return count_between128(p, n, range.least, range.greatest);
    }
}

// No device has long double, so these stay on the calling thread.
static long count_long_doubles(const void *p, long n, int type, long double complex wanted, const char *file,
                               int line) {
    if (hd_space_of(p) != HD_HOST) {
        hd_impl_invalid("hd_count: long double elements must be in host memory; no device can compare them", file,
                        line);
        return 0;
    }
    long count = 0;
    for (long k = 0; k < n; k++) count += hd_impl_read_floating((const char *)p + k * type_bytes(type), type) == wanted;
    return count;
}

// A value that changes when it is rounded to the elements' type equals none of them.
static long count_floating(const void *p, long n, int type, long double complex wanted, const char *file, int line) {
    switch (type) {
    case HD_IMPL_CODE(HD_IMPL_REAL, sizeof(float)):
        return (float)wanted == wanted ? count_floats(p, n, (float)wanted, 0) : 0;
    case HD_IMPL_CODE(HD_IMPL_REAL, sizeof(double)):
        return (double)wanted == wanted ? count_doubles(p, n, (double)wanted, 0) : 0;
    case HD_IMPL_CODE(HD_IMPL_COMPLEX, sizeof(float complex)):
        return (float complex)wanted == wanted ? count_complex_floats(p, n, (float complex)wanted, 0) : 0;
    case HD_IMPL_CODE(HD_IMPL_COMPLEX, sizeof(double complex)):
        return (double complex)wanted == wanted ? count_complex_doubles(p, n, (double complex)wanted, 0) : 0;
    default: return count_long_doubles(p, n, type, wanted, file, line);
    }
}

long hd_impl_count(const void *p, long n, int type, const void *value, int value_type, const char *file, int line) {
    long count = 0;
    HD_IMPL_EACH_PIECE(work, "hd_count", file, line, n, HD_IMPL_ANSWERS, {p, type_bytes(type), HD_IMPL_READS}) {
        count = is_floating_type(type)
                    ? count_floating(p, n, type, hd_impl_read_floating(value, value_type), file, line)
                    : count_integers(p, n, type, value, value_type);
    }
    return count;
}
