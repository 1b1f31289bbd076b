// Functions that have one right answer.
#include <math.h>

#include "real.h"

#define INSTRUCTION(name, parameters, arguments)                                                                       \
    real F(name) parameters { return F(__builtin_##name) arguments; }

// clang-format off
INSTRUCTION(sqrt, (real x), (x)) INSTRUCTION(fabs, (real x), (x)) INSTRUCTION(floor, (real x), (x))
INSTRUCTION(ceil, (real x), (x)) INSTRUCTION(trunc, (real x), (x)) INSTRUCTION(round, (real x), (x))
INSTRUCTION(rint, (real x), (x)) INSTRUCTION(nearbyint, (real x), (x)) INSTRUCTION(roundeven, (real x), (x))
INSTRUCTION(fmin, (real x, real y), (x, y)) INSTRUCTION(fmax, (real x, real y), (x, y))
INSTRUCTION(copysign, (real x, real y), (x, y)) INSTRUCTION(fma, (real x, real y, real z), (x, y, z))

long F(lrint)(real x) { return (long)F(rint)(x); }
// clang-format on
long F(lround)(real x) { return (long)F(round)(x); }
long long F(llrint)(real x) { return F(lrint)(x); }
long long F(llround)(real x) { return F(lround)(x); }

real F(nan)(const char *payload) { return NAN; }

// The parentheses keep glibc's macros away.
int(F(isnan))(real x) { return isnan(x); }
int(F(isinf))(real x) { return isinf(x); }
int F(finite)(real x) { return isfinite(x); }
int F(__isnan)(real x) { return isnan(x); }
int F(__isinf)(real x) { return isinf(x); }
int F(__finite)(real x) { return isfinite(x); }
int F(__signbit)(real x) { return signbit(x); }
int F(__fpclassify)(real x) { return fpclassify(x); }
int F(__issignaling)(real x) { return __builtin_issignaling(x); }

// For __builtin_powi, which promises no accuracy.
real F(__powi)(real x, int exponent) {
    real power = 1;
    for (unsigned left = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; left; left /= 2, x *= x)
        if (left % 2) power *= x;
    return exponent < 0 ? 1 / power : power;
}
