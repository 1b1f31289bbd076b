// The arguments that libclc 22.1 gets wrong are kept from it.
#include "tools.h"

// In double, it reads outside its tables for NaN and from 2^31 on. By 800 the result has overflowed.
static real within_tables(real x) { return SINGLE ? x : F(fmin)(F(fabs)(x), 800); }
real F(cosh)(real x) { return isnan(x) ? x : F(__libclc_cosh)(within_tables(x)); }
real F(sinh)(real x) { return isnan(x) ? x : F(copysign)(F(__libclc_sinh)(within_tables(x)), x); }

// It has OpenCL's value for NaN, which need not be the host's.
int F(ilogb)(real x) { return isnan(x) ? FP_ILOGBNAN : F(__libclc_ilogb)(x); }

#if !SINGLE
// It converts 64 y log2(x) to an int. Where the result is far out of range, 0 or infinity for x gives the same.
double pow(double x, double y) {
    double size = fabs(x), below_logarithm = size > 2 ? 1 : fabs(size - 1);
    if (fabs(y) * below_logarithm > 2048 && (x > 0 || y == trunc(y))) x = copysign(size > 1 ? INFINITY : 0, x);
    return __libclc_pow(x, y);
}
#endif
