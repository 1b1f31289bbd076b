// Exponentials and logarithms. libclc's are several times as long, and in float flush subnormal results to zero.
#include "tools.h"

#if SINGLE
// The integer in the low bits of a sum with this is a float's exponent field.
#define BIASED_ROUNDER (ROUNDER + BIAS)

// The whole part stays in the normal range. The estimate takes the rest, so the product overflows and underflows.
static float rounded_exponent(float x, float factor) {
    return fmaf(fminf(fmaxf(x, -126 / factor), 126 / factor), factor, BIASED_ROUNDER);
}

static float exp2_of_sum(float rounded, float rest) {
    return __estimate_exp2(rest) * from_bits(bits_of(rounded) << FRACTION_BITS);
}

float exp2f(float x) {
    float rounded = rounded_exponent(x, 1);
    return exp2_of_sum(rounded, x - (rounded - BIASED_ROUNDER));
}

float expf(float x) {
    const float log2_e = 0x1.715476p+0f, log2_e_tail = 0x1.4ae0bep-26f;
    float rounded = rounded_exponent(x, log2_e);
    return exp2_of_sum(rounded, fmaf(x, log2_e_tail, fmaf(x, log2_e, BIASED_ROUNDER - rounded)));
}

static float log_near_one(float f) {
    // (log(1 + f) - f) / f^2
    static const float terms[] = {-4.999999e-1f,  3.3333948e-1f, -2.5001782e-1f, 1.9962151e-1f,
                                  -1.6570109e-1f, 1.4916925e-1f, -1.430936e-1f,  8.7394305e-2f};
    return fmaf(POLYNOMIAL(f, terms) * f, f, f);
}
#else
double exp(double x) {
    // (exp(r) - 1 - r) / r^2 for |r| <= log(2) / 2
    static const double terms[] = {0.5000000000000001,     0.16666666666666669,   0.041666666666624136,
                                   0.008333333333330063,   0.001388888891720967,  0.00019841269863050506,
                                   2.4801521302241082e-05, 2.755726846483164e-06, 2.7620085455018414e-07,
                                   2.5100383195862386e-08};
    const double ln2 = 0x1.62e42fefa39efp-1, ln2_tail = 0x1.abc9e3b39803fp-56;
    double rounded = fma(x, M_LOG2E, ROUNDER), whole = rounded - ROUNDER;
    double r = fma(whole, -ln2_tail, fma(whole, -ln2, x)), near_one = fma(fma(POLYNOMIAL(r, terms), r, 1), r, 1);
    if (__builtin_expect(fabs(x) < 708, 1)) return from_bits(bits_of(near_one) + (bits_of(rounded) << FRACTION_BITS));
    if (fabs(x) < 750) return scale_widely(near_one, (int)bits_of(rounded));
    return x < 0 ? 0 : x + INFINITY;
}

// log(1 + f) is 2 atanh(u), and 2u is f - uf.
static double log_near_one(double f) {
    // 2 (atanh(u) - u) / u^3, in u^2
    static const double terms[] = {0.666666666666667,   0.3999999999989931,  0.2857142862606338, 0.22222211120449298,
                                   0.18182890170313967, 0.15331686868638505, 0.14616878919028956};
    double u = f / (2 + f), square = u * u;
    return fma(u, fma(POLYNOMIAL(square, terms), square, -f), f);
}
#endif

static real unless_special(real x, real logarithm) {
    real otherwise = bits_of(x) < bits_of(INFINITY) ? logarithm : F(fma)(x, INFINITY, INFINITY);
    return x == 0 ? -INFINITY : otherwise;
}

real F(log)(real x) {
    real exponent, f = split_near_one(x, &exponent);
    return unless_special(x, F(fma)(exponent, (real)M_LN2, log_near_one(f)));
}

#if SINGLE
float log2f(float x) {
    float exponent, f = split_near_one(x, &exponent);
    return unless_special(x, fmaf(log_near_one(f), (float)M_LOG2E, exponent));
}
#endif
