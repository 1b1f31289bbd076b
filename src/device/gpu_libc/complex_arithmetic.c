// What clang calls for complex * and /, with the infinities of C's Annex G, and the algebraic part of <complex.h>.
#include "complex_parts.h"

#if SINGLE
#define MULTIPLY __mulsc3
#define DIVIDE __divsc3
#else
#define MULTIPLY __muldc3
#define DIVIDE __divdc3
#endif

static real one_if_infinite(real x) { return F(copysign)(isinf(x) ? 1 : 0, x); }
static real zero_if_nan(real x) { return isnan(x) ? F(copysign)(0, x) : x; }

// Clang multiplies in line, and comes here only if that gave two NaNs.
OUT_OF_LINE pair MULTIPLY(real a, real b, real c, real d) {
    real x = a * c - b * d, y = a * d + b * c;
    if (!isnan(x) || !isnan(y)) return pair_of(x, y);
    int left_infinite = isinf(a) || isinf(b), right_infinite = isinf(c) || isinf(d);
    if (!left_infinite && !right_infinite && !isinf(a * c) && !isinf(b * d) && !isinf(a * d) && !isinf(b * c))
        return pair_of(x, y);
    if (left_infinite) a = one_if_infinite(a), b = one_if_infinite(b);
    if (right_infinite) c = one_if_infinite(c), d = one_if_infinite(d);
    a = zero_if_nan(a), b = zero_if_nan(b), c = zero_if_nan(c), d = zero_if_nan(d);
    return pair_of(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

OUT_OF_LINE static pair quotient_for_two_nans(real a, real b, real c, real d) {
    if (c == 0 && d == 0) return pair_of(F(copysign)(INFINITY, c) * a, F(copysign)(INFINITY, c) * b);
    real size = NAN;
    if ((isinf(a) || isinf(b)) && isfinite(c) && isfinite(d))
        size = INFINITY, a = one_if_infinite(a), b = one_if_infinite(b);
    else if ((isinf(c) || isinf(d)) && isfinite(a) && isfinite(b))
        size = 0, c = one_if_infinite(c), d = one_if_infinite(d);
    return pair_of(size * (a * c + b * d), size * (b * c - a * d));
}

// Both forms round as those of libgcc 12 do, which the host and the cpu device call.
#if SINGLE
static pair quotient(double a, double b, double c, double d) {
    double square = c * c + d * d;
    return pair_of((float)((a * c + b * d) / square), (float)((b * c - a * d) / square));
}
#else
// Smith's method, scaled away from overflow and underflow as by Baudin and Smith.
static pair quotient(double a, double b, double c, double d) {
    if (fabs(c) < fabs(d)) {
        double old_a = a, old_c = c;
        a = b, b = -old_a, c = d, d = -old_c;
    }
    double top = fmax(fabs(a), fabs(b)), largest = fmax(top, fabs(c)), scale = 1;
    if (largest >= DBL_MAX / 2) scale = fabs(c) >= 1 ? 0.5 : 1;
    else if (largest < DBL_MAX / 2 * DBL_EPSILON && fmin(fmin(fabs(a), fabs(b)), fabs(c)) < DBL_MIN / DBL_EPSILON)
        scale = 1 / DBL_EPSILON;
    a *= scale, b *= scale, c *= scale, d *= scale;
    double ratio = d / c, divisor = d * ratio + c;
    if (fabs(ratio) > DBL_MIN) return pair_of((b * ratio + a) / divisor, (b - a * ratio) / divisor);
    return pair_of((a + d * (b / c)) / divisor, (b - d * (a / c)) / divisor);
}
#endif

pair DIVIDE(real a, real b, real c, real d) {
    pair z = quotient(a, b, c, d);
    return isnan(__real__ z) && isnan(__imag__ z) ? quotient_for_two_nans(a, b, c, d) : z;
}

real F(creal)(pair z) { return __real__ z; }
real F(cimag)(pair z) { return __imag__ z; }
real F(cabs)(pair z) { return F(hypot)(__real__ z, __imag__ z); }
real F(carg)(pair z) { return F(atan2)(__imag__ z, __real__ z); }
pair F(conj)(pair z) { return pair_of(__real__ z, -__imag__ z); }

pair F(cproj)(pair z) {
    return isinf(__real__ z) || isinf(__imag__ z) ? pair_of(INFINITY, F(copysign)(0, __imag__ z)) : z;
}

pair F(csqrt)(pair z) {
    real x = __real__ z, y = __imag__ z, size = F(fmax)(F(fabs)(x), F(fabs)(y));
    if (isinf(y)) return pair_of(INFINITY, y);
    if (x == 0 && y == 0) return pair_of(0, y);
    real scale = size > REAL(MAX) / 4 ? F(0.5) : size < 4 * REAL(MIN) ? 1 / REAL(EPSILON) : 1;
    real scaled_x = x * scale * scale, scaled_y = y * scale * scale;
    real larger = F(sqrt)((F(fabs)(scaled_x) + F(hypot)(scaled_x, scaled_y)) / 2) / scale;
    real smaller = F(fabs)(y) / (2 * larger);
    return x >= 0 ? pair_of(larger, F(copysign)(smaller, y)) : pair_of(smaller, F(copysign)(larger, y));
}
