#include "targets/opencl/float_intrinsics.h"

#include "ir/build.h"
#include "targets/opencl/intrinsics.h"

#define BUILD(operation, ...) LLVMBuild##operation(builder, __VA_ARGS__, "")

static const struct {
    const char *stems, *function;
} in_opencl[] = {
    {" fabs ", "fabs"},
    {" copysign ", "copysign"},
    {" sqrt ", "sqrt"},
    {" fma fmuladd ", "fma"},
    {" floor ", "floor"},
    {" ceil ", "ceil"},
    {" trunc ", "trunc"},
    {" round ", "round"},
    {" rint nearbyint roundeven ", "rint"},
    {" minnum minimumnum ", "fmin"},
    {" maxnum maximumnum ", "fmax"},
};

static LLVMValueRef bits_of(LLVMBuilderRef builder, LLVMValueRef number) {
    return BUILD(BitCast, number, ir_int(8 * (unsigned)ir_size_of(ir_current_module(builder), LLVMTypeOf(number))));
}

// The mask has a bit for each class, in order: signalling and quiet NaNs, then from minus infinity to plus infinity.
static LLVMValueRef is_in_classes(LLVMBuilderRef builder, LLVMValueRef number, uint64_t mask) {
    LLVMValueRef bits = bits_of(builder, number), found = ir_bool(false);
    LLVMTypeRef type = LLVMTypeOf(bits);
    unsigned width = LLVMGetIntTypeWidth(type), fraction = width == 16 ? 10 : width == 32 ? 23 : 52;
    uint64_t sign = UINT64_C(1) << (width - 1), normal = UINT64_C(1) << fraction, infinity = sign - normal;
    const uint64_t starts[] = {0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign};
    static const unsigned classes[2][6] = {{6, 7, 8, 9, 0, 1}, {5, 4, 3, 2, 0, 1}};
    for (unsigned is_negative = 0; is_negative < 2; is_negative++)
        for (unsigned first = 0, end; first < 6; first = end + 1) {
            for (end = first; end < 6 && mask >> classes[is_negative][end] & 1;) end++;
            if (end == first) continue;
            LLVMValueRef past = BUILD(Sub, bits, LLVMConstInt(type, starts[first] + is_negative * sign, false));
            found =
                BUILD(Or, BUILD(ICmp, LLVMIntULT, past, LLVMConstInt(type, starts[end] - starts[first], false)), found);
        }
    return found;
}

// A NaN wins, and -0 is less than 0.
static LLVMValueRef strict_extreme(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, bool is_least) {
    LLVMValueRef a_bits = bits_of(builder, a), b_bits = bits_of(builder, b);
    LLVMValueRef tie = BUILD(BitCast, is_least ? BUILD(Or, a_bits, b_bits) : BUILD(And, a_bits, b_bits), LLVMTypeOf(a));
    LLVMValueRef best = BUILD(Select, BUILD(FCmp, is_least ? LLVMRealOLT : LLVMRealOGT, a, b), a, b);
    best = BUILD(Select, BUILD(FCmp, LLVMRealOEQ, a, b), tie, best);
    return BUILD(Select, BUILD(FCmp, LLVMRealUNO, a, a), a, best);
}

static LLVMValueRef convert_saturating(LLVMBuilderRef builder, LLVMValueRef number, LLVMTypeRef type, bool is_signed) {
    if (LLVMGetIntTypeWidth(type) > 64 || ir_has_kind(number, LLVMHalfTypeKind)) return NULL;
    uint64_t greatest = UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type) + is_signed);
    LLVMValueRef most = LLVMConstInt(type, greatest, false),
                 least = is_signed ? LLVMConstNot(most) : LLVMConstNull(type);
    LLVMValueRef above = LLVMConstReal(LLVMTypeOf(number), (double)greatest + 1);
    LLVMValueRef lowest = LLVMConstReal(LLVMTypeOf(number), is_signed ? -(double)greatest - 1 : 0);
    LLVMValueRef result = is_signed ? BUILD(FPToSI, number, type) : BUILD(FPToUI, number, type);
    result = BUILD(Select, BUILD(FCmp, LLVMRealOGE, number, above), most, result);
    result = BUILD(Select, BUILD(FCmp, LLVMRealOLT, number, lowest), least, result);
    return BUILD(Select, BUILD(FCmp, LLVMRealUNO, number, number), LLVMConstNull(type), result);
}

LLVMValueRef expand_float_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, const char *stem) {
    LLVMValueRef operands[3] = {0};
    unsigned count = MIN(LLVMGetNumArgOperands(call), 3);
    for (unsigned k = 0; k < count; k++) operands[k] = LLVMGetOperand(call, k);
    if (!ir_has_kind(operands[0], LLVMHalfTypeKind) && !ir_has_kind(operands[0], LLVMFloatTypeKind) &&
        !ir_has_kind(operands[0], LLVMDoubleTypeKind))
        return NULL;
    for (size_t k = 0; k < G_N_ELEMENTS(in_opencl); k++)
        if (word_in(in_opencl[k].stems, stem)) return call_opencl(builder, in_opencl[k].function, operands, count);
    if (g_str_equal(stem, "is")) return is_in_classes(builder, operands[0], LLVMConstIntGetZExtValue(operands[1]));
    if (word_in(" minimum maximum ", stem)) return strict_extreme(builder, operands[0], operands[1], stem[1] == 'i');
    if (word_in(" fptosi fptoui ", stem))
        return convert_saturating(builder, operands[0], LLVMTypeOf(call), stem[4] == 's');
    return NULL;
}
