// Gives C's names to the functions that come from libclc, which has OpenCL's overloaded ones.
#include "real.h"

#define ADOPT(name, overload, result, parameters, arguments)                                                           \
    __attribute__((overloadable)) result overload parameters;                                                          \
    result adopted_##overload parameters __asm__(name);                                                                \
    result adopted_##overload parameters { return overload arguments; }

#define UNARY(name) ADOPT(#name SUFFIX, name, real, (real x), (x))
#define BINARY(name) ADOPT(#name SUFFIX, name, real, (real x, real y), (x, y))

// clang-format off
UNARY(acos) UNARY(asin) UNARY(atan) BINARY(atan2) UNARY(acosh) UNARY(asinh) UNARY(atanh) UNARY(cosh) UNARY(sinh)
UNARY(tanh) UNARY(cos) UNARY(sin) UNARY(tan) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2)
UNARY(log10) UNARY(log1p) UNARY(cbrt) BINARY(hypot) BINARY(pow) UNARY(erf) UNARY(erfc) UNARY(lgamma) UNARY(tgamma)
UNARY(logb) BINARY(nextafter) BINARY(fmod) BINARY(remainder) BINARY(fdim)
ADOPT("lgamma" SUFFIX "_r", lgamma_r, real, (real x, int *sign), (x, sign))
ADOPT("remquo" SUFFIX, remquo, real, (real x, real y, int *quotient), (x, y, quotient))
ADOPT("frexp" SUFFIX, frexp, real, (real x, int *exponent), (x, exponent))
ADOPT("ldexp" SUFFIX, ldexp, real, (real x, int exponent), (x, exponent))
ADOPT("modf" SUFFIX, modf, real, (real x, real *whole), (x, whole))
ADOPT("ilogb" SUFFIX, ilogb, int, (real x), (x))
