// Scaling and remainders, which libclc gets wrong for subnormal numbers and for extreme quotients.
#include <limits.h>

#include "tools.h"

static long clamp(long value, long limit) { return value < -limit ? -limit : value > limit ? limit : value; }

real F(ldexp)(real x, int exponent) {
    if (__builtin_expect(exponent > -BIAS && exponent <= BIAS, 1)) return x * power_of_two(exponent);
    int own;
    real fraction = F(frexp)(x, &own);
    return scale_widely(fraction, (int)clamp((long)exponent + own, BIAS + 2 * FRACTION_BITS));
}

real F(scalbn)(real x, int exponent) { return F(ldexp)(x, exponent); }
real F(scalbln)(real x, long exponent) { return F(ldexp)(x, (int)clamp(exponent, INT_MAX)); }

// Below this, a rounded quotient's whole part is right or one too large.
#define LARGE_QUOTIENT (F(0.5) / REAL(EPSILON))

struct division {
    real rest;
    unsigned low_bits; // of the quotient; three are right
};

static struct division finish_division(real a, real b, real quotient) {
    real whole = F(trunc)(quotient), rest = F(fma)(-whole, b, a);
    return (struct division){rest < 0 ? rest + b : rest, (unsigned)(word)whole - (rest < 0)};
}

// Takes away multiples of 8b until the quotient is small.
OUT_OF_LINE static real F(shorten_dividend)(real a, real b) {
    while (a / b >= LARGE_QUOTIENT) {
        real multiple = F(ldexp)(b, F(ilogb)(a) - F(ilogb)(b) - (FRACTION_BITS - 5));
        a = finish_division(a, multiple, a / multiple).rest;
    }
    return a;
}

static struct division divide_sizes(real x, real y) {
    real a = F(fabs)(x), b = F(fabs)(y);
    if (a < b) return (struct division){a, 0};
    if (!(a < INFINITY && b > 0)) return (struct division){NAN, 0};
    real quotient = a / b;
    if (quotient >= LARGE_QUOTIENT) a = F(shorten_dividend)(a, b), quotient = a / b;
    return finish_division(a, b, quotient);
}

real F(fmod)(real x, real y) { return F(copysign)(divide_sizes(x, y).rest, x); }

real F(remquo)(real x, real y, int *quotient) {
    struct division division = divide_sizes(x, y);
    real twice = 2 * division.rest, b = F(fabs)(y);
    if (b < INFINITY && (twice > b || (twice == b && division.low_bits % 2))) division.rest -= b, division.low_bits++;
    *quotient = (int)(division.low_bits % 8) * (!signbit(x) == !signbit(y) ? 1 : -1);
    return signbit(x) ? -division.rest : division.rest;
}

real F(remainder)(real x, real y) { return F(remquo)(x, y, &(int){0}); }
