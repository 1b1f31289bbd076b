// Box and Muller's transform from random words to a normal number. To give the same bits everywhere it has its own
// logarithm and sine, and no product meets a sum except in an explicit fma.
#ifndef HEDDLE_IMPL_NORMAL_H
#define HEDDLE_IMPL_NORMAL_H

#include "base.h"

// C++11 has no hexadecimal floating constants.
#define HD_IMPL_TWO_TO_MINUS(T, n)                                                                                     \
    ((T)(1.0 / (double)(UINT64_C(1) << ((n) / 2)) / (double)(UINT64_C(1) << (((n) + 1) / 2))))

// The series of -2 ln((1 + s) / (1 - s)) / s in s^2, and of sin(x pi / 2) / x in x^2.
static const double hd_impl_logarithm_series[] = {-4.0,      -4.0 / 3,  -4.0 / 5,  -4.0 / 7,  -4.0 / 9,
                                                  -4.0 / 11, -4.0 / 13, -4.0 / 15, -4.0 / 17, -4.0 / 19};
static const double hd_impl_sine_series[] = {1.5707963267948966,     -0.6459640975062463,    0.07969262624616705,
                                             -0.004681754135318688,  0.00016044118478735983, -3.598843235212085e-06,
                                             5.692172921967927e-08,  -6.688035109811468e-10, 6.0669357311061955e-12,
                                             -4.377065467313742e-14, 2.571422892860474e-16};

// T has `digits` bits after the point, and `Bits` is an integer of its size. The series end below its rounding error.
#define HD_IMPL_DEFINE_NORMAL(T, Bits, digits, fma, sqrt, logarithm_terms, sine_terms)                                 \
    HD_IMPL_INLINE T hd_impl_series_##T(const double *series, int terms, T x) {                                        \
        T sum = (T)series[terms - 1];                                                                                  \
        for (int k = terms - 2; k >= 0; k--) sum = fma(sum, x, (T)series[k]);                                          \
        return sum;                                                                                                    \
    }                                                                                                                  \
                                                                                                                       \
    /* sqrt(-2 ln u), where u = m / 2^halvings with m between sqrt(1/2) and sqrt(2). */                                \
    HD_IMPL_INLINE T hd_impl_radius_##T(T u) {                                                                         \
        T m, root_of_two = (T)1.4142135623730951;                                                                      \
        Bits bits, limit;                                                                                              \
        __builtin_memcpy(&bits, &u, sizeof u);                                                                         \
        __builtin_memcpy(&limit, &root_of_two, sizeof u);                                                              \
        Bits halvings = (limit - bits) >> (digits);                                                                    \
        bits += halvings << (digits);                                                                                  \
        __builtin_memcpy(&m, &bits, sizeof u);                                                                         \
        T s = (m - 1) / (m + 1), of_m = s * hd_impl_series_##T(hd_impl_logarithm_series, logarithm_terms, s * s);      \
        return sqrt(fma((T)(int32_t)halvings, (T)1.3862943611198906, of_m));                                           \
    }                                                                                                                  \
                                                                                                                       \
    HD_IMPL_INLINE T hd_impl_normal_##T(const uint32_t *word) {                                                        \
        T u = fma((T)word[0], HD_IMPL_TWO_TO_MINUS(T, 64), HD_IMPL_TWO_TO_MINUS(T, 65));                               \
        T x = fma((T)word[2], HD_IMPL_TWO_TO_MINUS(T, 63), HD_IMPL_TWO_TO_MINUS(T, 64));                               \
        u = fma((T)word[1], HD_IMPL_TWO_TO_MINUS(T, 32), u);                                                           \
        x = fma((T)(int32_t)word[3], HD_IMPL_TWO_TO_MINUS(T, 31), x);                                                  \
        return fma(hd_impl_radius_##T(u), x * hd_impl_series_##T(hd_impl_sine_series, sine_terms, x * x), 0);          \
    }

HD_IMPL_DEFINE_NORMAL(float, uint32_t, 23, __builtin_fmaf, __builtin_sqrtf, 5, 7)
HD_IMPL_DEFINE_NORMAL(double, uint64_t, 52, __builtin_fma, __builtin_sqrt, 10, 11)

#endif
