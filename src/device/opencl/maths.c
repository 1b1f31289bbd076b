// The functions of gpu_libc that give way to the driver's, because OpenCL's full profile promises 4 ULP or better and
// C's special cases for them.
#include "builtins.h"
#include "device/gpu_libc/real.h"

#define UNARY(name)                                                                                                    \
    __attribute__((const)) real drivers_##name(real x) SPIRV("ocl_" #name "." SUFFIX);                                 \
    real F(name)(real x) { return drivers_##name(x); }

UNARY(exp)
UNARY(exp2)
UNARY(exp10)
UNARY(expm1)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
UNARY(sin)
UNARY(cos)
UNARY(asin)
UNARY(acos)
UNARY(sinh)
UNARY(cosh)
UNARY(asinh)
UNARY(acosh)
UNARY(cbrt)

// libclc's counts on an fmax that prefers 0 to -0.
real F(fdim)(real x, real y) { return x <= y ? 0 : x - y; }

#if SINGLE
float __estimate_exp2(float x) { return drivers_exp2(x); }
float __estimate_reciprocal(float x) { return 1 / x; }
#endif
