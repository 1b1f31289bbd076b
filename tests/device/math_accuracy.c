// The inexact functions of <math.h> against MPFR, in float and double. Prints the largest error of each.
#include <float.h>
#include <math.h>
#include <mpfr.h>

#include "device.h"

// The manual's figures are measured with more.
#ifndef SAMPLES
#define SAMPLES 900
#endif

enum { SPECIALS = 13, WILD_SAMPLES = SAMPLES * 4 / 9 };

// These families have no promised bound. Near their zeros the error is measured in the ULP of 1/4.
enum { LOOSE = 32 };

// Name, call, reference, the range of ordinary arguments, and the bound in ULP. F() adds the suffix of the type.
#define FUNCTIONS(X, F)                                                                                                \
    X(acos, F(acos)(x), mpfr_acos(r, x, 0), -1, 1, 4)                                                                  \
    X(asin, F(asin)(x), mpfr_asin(r, x, 0), -1, 1, 4)                                                                  \
    X(atan, F(atan)(x), mpfr_atan(r, x, 0), -9, 9, 4)                                                                  \
    X(atan2, F(atan2)(x, y), mpfr_atan2(r, x, y, 0), -9, 9, 4)                                                         \
    X(cos, F(cos)(x), mpfr_cos(r, x, 0), -100, 100, 4)                                                                 \
    X(sin, F(sin)(x), mpfr_sin(r, x, 0), -100, 100, 4)                                                                 \
    X(tan, F(tan)(x), mpfr_tan(r, x, 0), -100, 100, 4)                                                                 \
    X(sincos_sine, (F(sincos)(x, &first, &second), first), mpfr_sin(r, x, 0), -9, 9, 4)                                \
    X(sincos_cosine, (F(sincos)(x, &first, &second), second), mpfr_cos(r, x, 0), -9, 9, 4)                             \
    X(acosh, F(acosh)(x), mpfr_acosh(r, x, 0), 1, 9, 4)                                                                \
    X(asinh, F(asinh)(x), mpfr_asinh(r, x, 0), -9, 9, 4)                                                               \
    X(atanh, F(atanh)(x), mpfr_atanh(r, x, 0), -1, 1, 4)                                                               \
    X(cosh, F(cosh)(x), mpfr_cosh(r, x, 0), -95, 95, 4)                                                                \
    X(sinh, F(sinh)(x), mpfr_sinh(r, x, 0), -95, 95, 4)                                                                \
    X(tanh, F(tanh)(x), mpfr_tanh(r, x, 0), -9, 9, 4)                                                                  \
    X(exp, F(exp)(x), mpfr_exp(r, x, 0), -110, 95, 4)                                                                  \
    X(exp2, F(exp2)(x), mpfr_exp2(r, x, 0), -160, 130, 4)                                                              \
    X(exp10, F(exp10)(x), mpfr_exp10(r, x, 0), -50, 40, 4)                                                             \
    X(expm1, F(expm1)(x), mpfr_expm1(r, x, 0), -3, 3, 4)                                                               \
    X(log, F(log)(x), mpfr_log(r, x, 0), 0, 4, 4)                                                                      \
    X(log2, F(log2)(x), mpfr_log2(r, x, 0), 0, 4, 4)                                                                   \
    X(log10, F(log10)(x), mpfr_log10(r, x, 0), 0, 4, 4)                                                                \
    X(log1p, F(log1p)(x), mpfr_log1p(r, x, 0), -1, 3, 4)                                                               \
    X(cbrt, F(cbrt)(x), mpfr_cbrt(r, x, 0), -99, 99, 4)                                                                \
    X(hypot, F(hypot)(x, y), mpfr_hypot(r, x, y, 0), -99, 99, 4)                                                       \
    X(pow, F(pow)(x, y), mpfr_pow(r, x, y, 0), 0, 25, 4)                                                               \
    X(pow_whole, F(pow)(x, 13), mpfr_pow_si(r, x, 13, 0), -9, 9, 4)                                                    \
    X(erf, F(erf)(x), mpfr_erf(r, x, 0), -5, 5, 4)                                                                     \
    X(erfc, F(erfc)(x), mpfr_erfc(r, x, 0), -4, 12, LOOSE)                                                             \
    X(tgamma, F(tgamma)(x), mpfr_gamma(r, x, 0), -9, 30, LOOSE)                                                        \
    X(lgamma, F(lgamma)(x), mpfr_lgamma(r, &(int){0}, x, 0), -9, 99, LOOSE)                                            \
    X(j0, F(j0)(x), mpfr_j0(r, x, 0), -30, 30, LOOSE)                                                                  \
    X(j1, F(j1)(x), mpfr_j1(r, x, 0), -30, 30, LOOSE)                                                                  \
    X(jn, F(jn)(3, x), mpfr_jn(r, 3, x, 0), -30, 30, LOOSE)                                                            \
    X(y0, F(y0)(x), mpfr_y0(r, x, 0), 0, 30, LOOSE)                                                                    \
    X(y1, F(y1)(x), mpfr_y1(r, x, 0), 0, 30, LOOSE)                                                                    \
    X(yn, F(yn)(3, x), mpfr_yn(r, 3, x, 0), 0, 30, LOOSE)

#define AS_FLOAT(name) name##f
#define AS_DOUBLE(name) name

#define ENUMERATOR(name, ...) FUNCTION_##name,
enum function { FUNCTIONS(ENUMERATOR, AS_DOUBLE) FUNCTION_COUNT };

#define ROW(name, call, reference, low, high, bound) {#name, low, high, bound},
static const struct {
    const char *name;
    double low, high, bound;
} functions[] = {FUNCTIONS(ROW, AS_DOUBLE)};

#define CALL(name, call, ...)                                                                                          \
    case FUNCTION_##name: return call;

static float apply_float(int function, float x, float y) {
    float first, second;
    switch (function) { FUNCTIONS(CALL, AS_FLOAT) }
    return 0;
}

static double apply_double(int function, double x, double y) {
    double first, second;
    switch (function) { FUNCTIONS(CALL, AS_DOUBLE) }
    return 0;
}

#define REFERENCE(name, call, reference, ...)                                                                          \
    case FUNCTION_##name: reference; break;

static void apply_exactly(int function, mpfr_t r, mpfr_t x, mpfr_t y) {
    switch (function) { FUNCTIONS(REFERENCE, AS_DOUBLE) }
}

static double error_in_ulp(int function, bool single, double actual, mpfr_t exact) {
    double rounded = single ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
    bool has_zeros = function >= FUNCTION_lgamma;
    if (isnan(rounded) || isnan(actual)) return isnan(rounded) && isnan(actual) ? 0 : INFINITY;
    if (isinf(rounded) || isinf(actual)) return actual == rounded ? 0 : INFINITY;
    if (mpfr_zero_p(exact) && !has_zeros) return actual == 0 && !signbit(actual) == !signbit(rounded) ? 0 : INFINITY;
    int exponent = ilogb(fmax(fabs(rounded), has_zeros ? 0.25 : single ? FLT_MIN : DBL_MIN));
    mpfr_sub_d(exact, exact, actual, MPFR_RNDN);
    mpfr_mul_2si(exact, exact, (single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent, MPFR_RNDN);
    return fabs(mpfr_get_d(exact, MPFR_RNDN));
}

// All pairs of special values come first, then any magnitude that the type has, then ordinary arguments.
static double argument(int function, bool single, long sample, int which) {
    static const double specials[SPECIALS] = {0.0,      -0.0,      1,   -1,     2,        -3,      0.5,
                                              INFINITY, -INFINITY, NAN, 0x1p70, -0x1p-90, 0x1p-140};
    uint64_t seed = (uint64_t)(function * SAMPLES + sample) * 2 + which;
    double low = functions[function].low, high = functions[function].high, value = low + (high - low) * fraction(seed);
    if (sample < SPECIALS * SPECIALS) return specials[which ? sample / SPECIALS : sample % SPECIALS];
    if (sample < WILD_SAMPLES && functions[function].bound != LOOSE)
        value = ldexp(fraction(seed) - 0.5, (int)((fraction(~seed) * 2.08 - 1.08) * (single ? 128 : 1000)));
    return single ? (float)value : value;
}

static double largest_error(int function, bool single) {
    double *xs = ZEROED(double, SAMPLES), *ys = ZEROED(double, SAMPLES), *out = ZEROED(double, SAMPLES), largest = 0;
    for (long k = 0; k < SAMPLES; k++)
        xs[k] = argument(function, single, k, 0), ys[k] = argument(function, single, k, 1);
    if (single)
        hd_for(i, SAMPLES) out[i] = apply_float(function, (float)xs[i], (float)ys[i]);
    else
        hd_for(i, SAMPLES) out[i] = apply_double(function, xs[i], ys[i]);
    WAIT();
    mpfr_t x, y, exact;
    mpfr_inits2(80, x, y, exact, (mpfr_ptr)NULL);
    for (long k = 0; k < SAMPLES; k++) {
        mpfr_set_d(x, xs[k], MPFR_RNDN);
        mpfr_set_d(y, ys[k], MPFR_RNDN);
        apply_exactly(function, exact, x, y);
        double error = error_in_ulp(function, single, out[k], exact);
        largest = fmax(largest, error);
        check_context("%s %s(%a, %a) = %a, %g ULP", single ? "float" : "double", functions[function].name, xs[k], ys[k],
                      out[k], error);
        CHECK(error <= functions[function].bound);
    }
    mpfr_clears(x, y, exact, (mpfr_ptr)NULL);
    hd_free(xs);
    hd_free(ys);
    hd_free(out);
    return largest;
}

int main(void) {
    printf("%-14s %9s %9s\n", "largest ULP", "float", "double");
    for (int function = 0; function < FUNCTION_COUNT; function++)
        printf("%-14s %9.2f %9.2f\n", functions[function].name, largest_error(function, true),
               largest_error(function, false));
    return verdict();
}
