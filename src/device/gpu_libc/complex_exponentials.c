// The complex exponential, and the circular and hyperbolic functions.
#include "complex_parts.h"

// From here on e^x is near overflow, though its product with a sine may not be.
#define LARGE (SINGLE ? 88 : 709)

static pair times_large_exp(real x, real a, real b) {
    real root = F(exp)(x / 2);
    return pair_of(root * a * root, root * b * root);
}

pair F(cexp)(pair z) {
    real x = __real__ z, y = __imag__ z;
    if (isinf(x) && !isfinite(y)) return x < 0 ? pair_of(0, F(copysign)(0, y)) : pair_of(x, NAN);
    real size = F(exp)(x > LARGE ? x / 2 : x), rest = x > LARGE ? size : 1;
    return pair_of(size * F(cos)(y) * rest, y == 0 ? y : size * F(sin)(y) * rest);
}

pair F(ccosh)(pair z) {
    real x = __real__ z, y = __imag__ z, sign = F(copysign)(1, x);
    if (y == 0) return pair_of(F(cosh)(x), sign * y);
    if (!isfinite(y)) return pair_of(isinf(x) ? INFINITY : NAN, x == 0 ? 0 : NAN);
    real cosine = F(cos)(y), sine = F(sin)(y);
    if (F(fabs)(x) > LARGE) return times_large_exp(F(fabs)(x), cosine / 2, sign * sine / 2);
    return pair_of(F(cosh)(x) * cosine, F(sinh)(x) * sine);
}

pair F(csinh)(pair z) {
    real x = __real__ z, y = __imag__ z, sign = F(copysign)(1, x);
    if (y == 0) return pair_of(F(sinh)(x), y);
    if (!isfinite(y)) return pair_of(x == 0 || isinf(x) ? x : NAN, NAN);
    real cosine = F(cos)(y), sine = F(sin)(y);
    if (F(fabs)(x) > LARGE) return times_large_exp(F(fabs)(x), sign * cosine / 2, sine / 2);
    return pair_of(F(sinh)(x) * cosine, F(cosh)(x) * sine);
}

pair F(ctanh)(pair z) {
    real x = __real__ z, y = __imag__ z, sign = F(copysign)(1, x);
    if (y == 0) return pair_of(F(tanh)(x), y);
    if (!isfinite(y)) return isinf(x) ? pair_of(sign, F(copysign)(0, y)) : pair_of(x == 0 ? x : NAN, NAN);
    real cosine = F(cos)(y), sine = F(sin)(y);
    if (F(fabs)(x) > 22) return pair_of(sign, 4 * sine * cosine * F(exp)(-2 * F(fabs)(x)));
    real s = F(sinh)(x), divisor = F(fma)(s, s, cosine * cosine);
    return pair_of(s * F(sqrt)(F(fma)(s, s, 1)) / divisor, sine * cosine / divisor);
}

pair F(ccos)(pair z) { return F(ccosh)(times_i(z)); }
pair F(csin)(pair z) { return over_i(F(csinh)(times_i(z))); }
pair F(ctan)(pair z) { return over_i(F(ctanh)(times_i(z))); }

// The exponential magnifies the error of the product, so float takes it in double.
pair F(cpow)(pair z, pair w) { return (pair)cexp((double complex)w * clog(z)); }
