// The gamma functions. libclc's tgamma is exp(lgamma(x)), which is hundreds of ULP out and misses the factorials.
#include "tools.h"

static bool is_odd(real whole) { return F(trunc)(whole / 2) != whole / 2; }

// libclc's reflection formula underflows just below 0.
real F(lgamma)(real x) {
    if (F(fabs)(x) < REAL(EPSILON)) return -F(log)(F(fabs)(x));
    return isinf(x) ? INFINITY : F(__libclc_lgamma)(x);
}

#if SINGLE
#define lgamma_r lgammaf_r
#endif
real lgamma_r(real x, int *sign) {
    *sign = (x == 0 ? signbit(x) : x < 0 && x != F(floor)(x) && is_odd(F(floor)(x))) ? -1 : 1;
    return F(lgamma)(x);
}

#if SINGLE
float tgammaf(float x) { return (float)tgamma(x); }
#else
static double gamma_by_recurrence(double x) {
    // (1 / gamma(1 + f) - 1) / f for |f| <= 1/2
    static const double terms[] = {0.5772156649015329,     -0.6558780715202536,     -0.0420026350340953,
                                   0.16653861138224896,    -0.04219773455553454,    -0.009621971526040088,
                                   0.007218943246239921,   -0.0011651676268270008,  -0.00021524166605274466,
                                   0.00012805062395872252, -2.01349336387031e-05,   -1.2522789061953963e-06,
                                   1.1334404156830844e-06, -2.0089029426546378e-07, 5.012871942481121e-09};
    double whole = rint(x), f = x - whole, reciprocal = fma(POLYNOMIAL(f, terms), f, 1), product = 1;
    int steps = (int)whole;
    for (int k = 1; k < steps; k++) product *= x - k;
    for (int k = -steps; k >= 0; k--) reciprocal *= k ? x + k : x;
    return product / reciprocal;
}

// Stirling's series. The power is split in two, since it overflows before the result does.
static double gamma_of_large(double x) {
    static const double terms[] = {1. / 12, -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360};
    const double root_of_two_pi = 2.5066282746310007;
    double size = fabs(x), half_power = pow(size, size / 2 - 0.25);
    double correction = expm1(POLYNOMIAL(1 / (x * x), terms) / size);
    double rest = half_power * exp(-size) * fma(root_of_two_pi, correction, root_of_two_pi);
    if (x > 0) return rest * half_power;
    double whole = rint(x), sine = sin(M_PI * (x - whole));
    return (is_odd(whole) ? -M_PI : M_PI) / (sine * size * rest) / half_power;
}

__attribute__((noinline)) double tgamma(double x) {
    if (isnan(x) || (x < 0 && x == floor(x))) return NAN;
    if (fabs(x) > 200) return x > 0 ? INFINITY : is_odd(floor(x)) ? -0.0 : 0.0;
    return fabs(x) < 24 ? gamma_by_recurrence(x) : gamma_of_large(x);
}
#endif
