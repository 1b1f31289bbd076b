// Gives C's names to the functions that come from libclc, which has OpenCL's overloaded ones.
#include "real.h"

#define ADOPT(name, overload, result, parameters, value)                                                               \
    __attribute__((overloadable)) result overload parameters;                                                          \
    result adopted_##overload parameters __asm__(name SUFFIX);                                                         \
    result adopted_##overload parameters { return value; }

#define UNARY(name) ADOPT(#name, name, real, (real x), name(x))
#define BINARY(name) ADOPT(#name, name, real, (real x, real y), name(x, y))
// In double, libclc turns -0 into 0.
#define SIGNED(name) ADOPT(#name, name, real, (real x), SINGLE ? name(x) : F(__builtin_copysign)(name(x), x))
#define TO_AMEND(name) ADOPT("__libclc_" #name, name, real, (real x), name(x))

// clang-format off
UNARY(acos) UNARY(acosh) UNARY(asinh) UNARY(atanh) UNARY(cbrt) UNARY(exp10) UNARY(log10) UNARY(log1p) UNARY(logb)
BINARY(atan2) BINARY(fdim) BINARY(hypot) BINARY(nextafter)
SIGNED(asin) SIGNED(expm1)
ADOPT("frexp", frexp, real, (real x, int *exponent), frexp(x, exponent))
ADOPT("modf", modf, real, (real x, real *whole), modf(x, whole))

TO_AMEND(cos) TO_AMEND(sin) TO_AMEND(tan) TO_AMEND(cosh) TO_AMEND(sinh) TO_AMEND(lgamma)
ADOPT("__libclc_ilogb", ilogb, int, (real x), ilogb(x))

#if !SINGLE
UNARY(erfc) UNARY(exp2) UNARY(log2) UNARY(tanh) SIGNED(atan) SIGNED(erf)
ADOPT("__libclc_pow", pow, real, (real x, real y), pow(x, y))
#endif
