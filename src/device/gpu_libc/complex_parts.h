// Complex numbers of the type `real`.
#pragma once

#include <complex.h>
#include <math.h>

#include "real.h"

#if SINGLE
typedef float complex pair;
#else
typedef double complex pair;
#endif

// Unlike x + y * I, these keep infinities and the signs of zeros.
static inline pair pair_of(real x, real y) { return __builtin_complex(x, y); }
static inline pair times_i(pair z) { return pair_of(-__imag__ z, __real__ z); }
static inline pair over_i(pair z) { return pair_of(__imag__ z, -__real__ z); }
