// What the functions of <math.h> are built from.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "real.h"

#if SINGLE
typedef uint32_t word;
#else
typedef uint64_t word;
#endif

enum { FRACTION_BITS = REAL(MANT_DIG) - 1, BIAS = REAL(MAX_EXP) - 1, SIGN_BIT = 8 * sizeof(real) - 1 };

// Adding this to a small number rounds it to an integer, which is then in the sum's low bits.
#define ROUNDER (F(1.5) / REAL(EPSILON))

union real_bits {
    real value;
    word bits;
};

static inline word bits_of(real x) { return (union real_bits){.value = x}.bits; }
static inline real from_bits(word bits) { return (union real_bits){.bits = bits}.value; }
static inline real power_of_two(int exponent) { return from_bits((word)(exponent + BIAS) << FRACTION_BITS); }

// x * 2^exponent with one rounding, for x near 1 and an exponent of up to twice the normal range.
static inline real scale_widely(real x, int exponent) {
    return x * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1));
}

// Splits a positive number into 2^exponent * (1 + f), with 1 + f between the roots of 1/2 and 2, and gives f.
static inline real split_near_one(real x, real *exponent) {
    bool is_tiny = x < REAL(MIN);
    word bits = bits_of(is_tiny ? x / REAL(EPSILON) : x);
    int whole = (int32_t)((bits - bits_of((real)M_SQRT1_2)) >> (SIGN_BIT - 31)) >> (FRACTION_BITS - (SIGN_BIT - 31));
    *exponent = (real)(is_tiny ? whole - FRACTION_BITS : whole);
    return from_bits(bits - ((word)whole << FRACTION_BITS)) - 1;
}

// The constant term comes first. The tables for float are minimax fits, and those for double interpolate at
// Chebyshev's nodes.
#define POLYNOMIAL(x, terms) polynomial(x, terms, sizeof(terms) / sizeof(real))
__attribute__((always_inline)) static inline real polynomial(real x, const real *terms, int count) {
    real sum = terms[count - 1];
#pragma unroll
    for (int k = count - 2; k >= 0; k--) sum = F(fma)(sum, x, terms[k]);
    return sum;
}

// Each kind of GPU has an instruction for these. They may flush subnormal numbers to zero.
float __estimate_exp2(float x);       // within 2 ULP, and exact at 0
float __estimate_reciprocal(float x); // within 1 ULP

// libclc's own forms of functions that are amended here.
real F(__libclc_sin)(real x), F(__libclc_cos)(real x), F(__libclc_tan)(real x);
real F(__libclc_sinh)(real x), F(__libclc_cosh)(real x), F(__libclc_lgamma)(real x);
int F(__libclc_ilogb)(real x);
double __libclc_pow(double x, double y);
