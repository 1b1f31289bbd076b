// The complex logarithm and the inverse functions, after Kahan's "Branch cuts for complex elementary functions".
#include "complex_parts.h"

// Beside the square of a number this large, 1 is lost.
#define LARGE (1 / REAL(EPSILON))

static real log_of_modulus(real x, real y) {
    real a = F(fabs)(x), b = F(fabs)(y), larger = F(fmax)(a, b), smaller = a < b ? a : b;
    if (larger > F(0.5) && larger < 2 && !isnan(a) && !isnan(b)) {
        real square = larger * larger, lost = F(fma)(larger, larger, -square);
        return F(log1p)(F(fma)(smaller, smaller, square - 1) + lost) / 2;
    }
    int shift = larger > REAL(MAX) / 2 ? 1 : larger < REAL(MIN) ? -REAL(MANT_DIG) : 0;
    return F(fma)((real)shift, (real)M_LN2, F(log)(F(hypot)(F(ldexp)(a, -shift), F(ldexp)(b, -shift))));
}

pair F(clog)(pair z) { return pair_of(log_of_modulus(__real__ z, __imag__ z), F(carg)(z)); }

static int is_large(real x, real y) { return F(fabs)(x) > LARGE || F(fabs)(y) > LARGE; }

// The imaginary part of the arc sine, from the roots of 1 - z and 1 + z.
static real height(pair below, pair above) {
    return F(asinh)(F(fma)(__real__ below, __imag__ above, -__imag__ below * __real__ above));
}

static real large_height(real x, real y) { return F(copysign)(log_of_modulus(x, y) + (real)M_LN2, y); }

pair F(casin)(pair z) {
    real x = __real__ z, y = __imag__ z;
    if (is_large(x, y)) return pair_of(F(atan2)(x, F(fabs)(y)), large_height(x, y));
    pair below = F(csqrt)(pair_of(1 - x, -y)), above = F(csqrt)(pair_of(1 + x, y));
    real cosine = F(fma)(__real__ below, __real__ above, -__imag__ below * __imag__ above);
    return pair_of(x == 0 ? x : F(atan2)(x, cosine), height(below, above));
}

pair F(cacos)(pair z) {
    real x = __real__ z, y = __imag__ z;
    if (is_large(x, y)) return pair_of(F(atan2)(F(fabs)(y), x), -large_height(x, y));
    pair below = F(csqrt)(pair_of(1 - x, -y)), above = F(csqrt)(pair_of(1 + x, y));
    return pair_of(x == 0 ? (real)M_PI_2 : 2 * F(atan2)(__real__ below, __real__ above), -height(below, above));
}

pair F(cacosh)(pair z) {
    pair angle = F(cacos)(z);
    return pair_of(F(fabs)(__imag__ angle), F(copysign)(__real__ angle, __imag__ z));
}

pair F(catanh)(pair z) {
    real x = __real__ z, y = __imag__ z, a = F(fabs)(x), gap = 1 - a;
    if (is_large(x, y)) {
        real half = F(hypot)(x / 2, y / 2);
        return pair_of(isinf(half) ? F(copysign)(0, x) : x / 4 / half / half,
                       isinf(y) || !isnan(x + y) || (isinf(x) && !isnan(y)) ? F(copysign)((real)M_PI_2, y) : NAN);
    }
    real length = gap == 0 && F(fabs)(y) < REAL(EPSILON) ? ((real)M_LN2 - F(log)(F(fabs)(y))) / 2
                                                         : F(log1p)(4 * a / F(fma)(gap, gap, y * y)) / 4;
    return pair_of(x == 0 ? x : F(copysign)(length, x), F(atan2)(2 * y, F(fma)(-y, y, gap * (1 + a))) / 2);
}

pair F(casinh)(pair z) { return over_i(F(casin)(times_i(z))); }
pair F(catan)(pair z) { return over_i(F(catanh)(times_i(z))); }
