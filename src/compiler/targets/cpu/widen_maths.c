// exp and log as a few vector instructions. A call of libmvec costs more than its arithmetic, because every vector
// register is spilled around it. Both need a fused multiply-add.
#include "targets/cpu/widener.h"

#include <math.h>

// The polynomials interpolate at Chebyshev's nodes, and their coefficients start with the constant term.
struct format {
    unsigned bits, fraction_bits;
    double least_exponent, greatest_exponent; // beyond these, exp gives 0 or infinity
    double least_normal, ln2, ln2_rest;
    uint64_t root_of_half;
    unsigned exp_terms, log_terms;
    double exp[10]; // (exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2
    double log[7];  // (log((1 + s) / (1 - s)) - 2s) / s^3, in s^2, for |s| <= 3 - sqrt(8)
};

// clang-format off
static const struct format single = {
    32, 23, -104, 89, 0x1p-126, 0x1.62e43p-1, -0x1.05c61p-29, 0x3f3504f3, 5, 3,
    {0.5, 0.166665778, 0.0416665561, 0.00836317334, 0.00139261759},
    {0.666666865, 0.3998878, 0.295799494}};
static const struct format twice = {
    64, 52, -746, 710, 0x1p-1022, 0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56, 0x3fe6a09e667f3bcd, 10, 7,
    {0.5000000000000001, 0.16666666666666669, 0.041666666666624164, 0.008333333333330065, 0.0013888888917196719,
     0.00019841269863040545, 2.4801521322368692e-05, 2.7557268480310024e-06, 2.7620075879983367e-07,
     2.5100375832561234e-08},
    {0.666666666666667, 0.39999999999899505, 0.28571428625975487, 0.2222221113479508, 0.18182889125261723,
     0.15331721600556042, 0.14616449685043406}};
// clang-format on

struct maths {
    struct widener *widener;
    LLVMBuilderRef builder;
    const struct format *format;
    LLVMTypeRef element, reals, integers;
    int64_t bias;
};

static struct maths maths_for(struct widener *widener, LLVMTypeRef type) {
    const struct format *format = LLVMGetTypeKind(type) == LLVMFloatTypeKind ? &single : &twice;
    return (struct maths){widener,
                          widener->builder,
                          format,
                          type,
                          wide_type(widener, type),
                          wide_type(widener, ir_int(format->bits)),
                          (INT64_C(1) << (format->bits - format->fraction_bits - 2)) - 1};
}

static LLVMValueRef real(const struct maths *maths, double value) {
    return vector_of(maths->widener, LLVMConstReal(maths->element, value));
}

static LLVMValueRef with_integer(const struct maths *maths, LLVMOpcode opcode, LLVMValueRef a, uint64_t b) {
    LLVMValueRef constant = vector_of(maths->widener, ir_constant(ir_int(maths->format->bits), (int64_t)b));
    return LLVMBuildBinOp(maths->builder, opcode, LLVMBuildBitCast(maths->builder, a, maths->integers, ""), constant,
                          "");
}

static LLVMValueRef as_real(const struct maths *maths, LLVMValueRef bits) {
    return LLVMBuildBitCast(maths->builder, bits, maths->reals, "");
}

static LLVMValueRef fused(const struct maths *maths, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
    return ir_call_intrinsic(maths->builder, "llvm.fma", IR_TYPES(maths->reals), IR_VALUES(a, b, c));
}

static LLVMValueRef polynomial(const struct maths *maths, LLVMValueRef x, const double *coefficients, unsigned count) {
    LLVMValueRef sum = real(maths, coefficients[count - 1]);
    for (unsigned k = count - 1; k--;) sum = fused(maths, sum, x, real(maths, coefficients[k]));
    return sum;
}

// NaN passes through.
static LLVMValueRef limit(const struct maths *maths, LLVMValueRef x, LLVMRealPredicate beyond, double bound) {
    LLVMValueRef is_beyond = LLVMBuildFCmp(maths->builder, beyond, x, real(maths, bound), "");
    return LLVMBuildSelect(maths->builder, is_beyond, real(maths, bound), x, "");
}

// exp(x) = 2^k exp(r). The power is applied in two halves, so that overflow and subnormal results need no other path.
LLVMValueRef build_exp(struct widener *widener, LLVMValueRef old) {
    const struct maths *maths = (struct maths[]){maths_for(widener, LLVMTypeOf(old))};
    const struct format *format = maths->format;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef x = limit(maths, vector_of(widener, old), LLVMRealOLT, format->least_exponent);
    x = limit(maths, x, LLVMRealOGT, format->greatest_exponent);
    // Adding this rounds to a whole number, and leaves that in the low bits with the bias of both halves.
    LLVMValueRef shifter = real(maths, (double)((INT64_C(3) << (format->fraction_bits - 1)) + 2 * maths->bias));
    LLVMValueRef shifted = fused(maths, x, real(maths, 1.4426950408889634), shifter);
    LLVMValueRef k = LLVMBuildFSub(builder, shifted, shifter, "");
    LLVMValueRef r = fused(maths, k, real(maths, -format->ln2_rest), fused(maths, k, real(maths, -format->ln2), x));
    LLVMValueRef power = fused(maths, polynomial(maths, r, format->exp, format->exp_terms), r, real(maths, 1));
    power = fused(maths, power, r, real(maths, 1));
    LLVMValueRef half = with_integer(maths, LLVMShl, with_integer(maths, LLVMLShr, shifted, 1), format->fraction_bits);
    LLVMValueRef rest = LLVMBuildSub(builder, with_integer(maths, LLVMShl, shifted, format->fraction_bits), half, "");
    return LLVMBuildFMul(builder, LLVMBuildFMul(builder, power, as_real(maths, half), ""), as_real(maths, rest), "");
}

// x = 2^(k + scaling) (1 + f), with 1 + f near 1. With s = f / (2 + f), log(1 + f) = 2s + s^3 (...), and 2s = f - s f.
static LLVMValueRef log_of_normal(const struct maths *maths, LLVMValueRef x, LLVMValueRef scaling) {
    const struct format *format = maths->format;
    LLVMBuilderRef builder = maths->builder;
    uint64_t unit = UINT64_C(1) << format->fraction_bits, bias = (uint64_t)maths->bias;
    LLVMValueRef moved = with_integer(maths, LLVMAdd, x, bias * unit - format->root_of_half);
    LLVMValueRef exponent = with_integer(maths, LLVMLShr, moved, format->fraction_bits);
    exponent = as_real(maths, with_integer(maths, LLVMOr, exponent, (bias + format->fraction_bits) * unit));
    LLVMValueRef k =
        LLVMBuildFSub(builder, LLVMBuildFSub(builder, exponent, real(maths, (double)(unit + bias)), ""), scaling, "");
    LLVMValueRef near = as_real(
        maths, with_integer(maths, LLVMAdd, with_integer(maths, LLVMAnd, moved, unit - 1), format->root_of_half));
    LLVMValueRef f = LLVMBuildFSub(builder, near, real(maths, 1), "");
    LLVMValueRef s = LLVMBuildFDiv(builder, f, LLVMBuildFAdd(builder, near, real(maths, 1), ""), "");
    LLVMValueRef square = LLVMBuildFMul(builder, s, s, "");
    LLVMValueRef rest =
        fused(maths, square, polynomial(maths, square, format->log, format->log_terms), LLVMBuildFNeg(builder, f, ""));
    return fused(maths, k, real(maths, format->ln2), fused(maths, s, rest, f));
}

// A subnormal number is scaled up first. The exceptions are patched in afterwards.
LLVMValueRef build_log(struct widener *widener, LLVMValueRef old) {
    const struct maths *maths = (struct maths[]){maths_for(widener, LLVMTypeOf(old))};
    LLVMBuilderRef builder = widener->builder;
    unsigned shift = maths->format->fraction_bits;
    LLVMValueRef x = vector_of(widener, old), zero = real(maths, 0);
    LLVMValueRef is_small = LLVMBuildFCmp(builder, LLVMRealOLT, x, real(maths, maths->format->least_normal), "");
    LLVMValueRef scale =
        LLVMBuildSelect(builder, is_small, real(maths, (double)(UINT64_C(1) << shift)), real(maths, 1), "");
    LLVMValueRef result = log_of_normal(maths, LLVMBuildFMul(builder, x, scale, ""),
                                        LLVMBuildSelect(builder, is_small, real(maths, shift), zero, ""));
    result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOLT, x, real(maths, INFINITY), ""), result, x, "");
    LLVMValueRef is_zero = LLVMBuildFCmp(builder, LLVMRealOEQ, x, zero, "");
    LLVMValueRef exception = LLVMBuildSelect(builder, is_zero, real(maths, -INFINITY), real(maths, NAN), "");
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGT, x, zero, ""), result, exception, "");
}
