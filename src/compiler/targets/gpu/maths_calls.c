#include "targets/gpu/maths_calls.h"

#include "ir/build.h"
#include "ir/edit.h"

// Each stands for llvm.NAME, and most have a C function of that name.
static const char *const intrinsics = " acos asin atan atan2 cos cosh exp exp10 exp2 frexp ldexp llrint llround log "
                                      "log10 log2 lrint lround modf pow powi sin sincos sinh tan tanh ";

// One element of an operation. Two results make a struct.
struct element {
    LLVMBuilderRef builder;
    LLVMValueRef operands[2], results[2];
    LLVMTypeRef result_types[2];
    unsigned operand_count, result_count;
};

static bool is_vector(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }
static LLVMTypeRef scalar_of(LLVMTypeRef type) { return is_vector(type) ? LLVMGetElementType(type) : type; }
static bool is_wide(LLVMValueRef integer) { return LLVMGetIntTypeWidth(scalar_of(LLVMTypeOf(integer))) > 64; }

// The NAME of llvm.NAME.TYPE, if it is one of the intrinsics.
static char *intrinsic_stem(LLVMValueRef instruction) {
    const char *name = ir_callee_name(instruction);
    if (!g_str_has_prefix(name, "llvm.")) return NULL;
    name += strlen("llvm.");
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    return word_in(intrinsics, stem) ? g_steal_pointer(&stem) : NULL;
}

bool needs_maths_call(LLVMValueRef instruction) {
    if (ir_is(instruction, LLVMFPToSI) || ir_is(instruction, LLVMFPToUI)) return is_wide(instruction);
    if (ir_is(instruction, LLVMSIToFP) || ir_is(instruction, LLVMUIToFP))
        return is_wide(LLVMGetOperand(instruction, 0));
    g_autofree char *stem = intrinsic_stem(instruction);
    return stem || ir_is(instruction, LLVMFRem);
}

// The 16-bit types are computed in float.
static LLVMValueRef at_least_float(LLVMBuilderRef builder, LLVMValueRef value) {
    if (!ir_has_kind(value, LLVMHalfTypeKind) && !ir_has_kind(value, LLVMBFloatTypeKind)) return value;
    return LLVMBuildFPExt(builder, value, LLVMFloatTypeInContext(ir_context()), "");
}

static LLVMValueRef call_maths(LLVMBuilderRef builder, const char *stem, LLVMTypeRef result, LLVMValueRef *arguments,
                               unsigned count) {
    g_autofree char *name = g_strconcat(stem, ir_has_kind(arguments[0], LLVMFloatTypeKind) ? "f" : "", NULL);
    return ir_call_named(builder, name, result, arguments, count);
}

static void lower_function(struct element *element, const char *stem) {
    LLVMBuilderRef builder = element->builder;
    LLVMValueRef *operands = element->operands, *results = element->results;
    LLVMTypeRef real = LLVMTypeOf(operands[0]);
    if (g_str_equal(stem, "sincos")) {
        results[0] = call_maths(builder, "sin", real, operands, 1);
        results[1] = call_maths(builder, "cos", real, operands, 1);
    } else if (element->result_count == 2) {
        LLVMValueRef second = ir_local(ir_current_function(builder), g_str_equal(stem, "modf") ? real : ir_int(32), "");
        results[0] = call_maths(builder, stem, real, IR_VALUES(operands[0], second));
        results[1] = ir_load_local(builder, second);
    } else if (g_str_equal(stem, "ldexp")) {
        operands[1] = LLVMBuildIntCast2(builder, operands[1], ir_int(64), true, "");
        results[0] = call_maths(builder, "scalbln", real, operands, 2);
    } else {
        LLVMTypeRef result = LLVMGetTypeKind(element->result_types[0]) == LLVMIntegerTypeKind ? ir_int(64) : real;
        if (g_str_equal(stem, "powi")) stem = "__powi";
        results[0] = call_maths(builder, stem, result, operands, element->operand_count);
    }
}

static LLVMValueRef excess_over(LLVMBuilderRef builder, LLVMValueRef value, int64_t limit) {
    return ir_call_intrinsic(builder, "llvm.usub.sat", IR_TYPES(ir_int(64)), IR_VALUES(value, ir_i64(limit)));
}

// Converts the top 64 bits, the last of which records whether any lower one is set, so there is one rounding.
static LLVMValueRef from_wide_integer(LLVMBuilderRef builder, LLVMValueRef value, bool is_signed, LLVMTypeRef real) {
    LLVMTypeRef wide = LLVMTypeOf(value);
    LLVMValueRef negative =
        is_signed ? LLVMBuildICmp(builder, LLVMIntSLT, value, LLVMConstNull(wide), "") : ir_bool(false);
    LLVMValueRef size = LLVMBuildSelect(builder, negative, LLVMBuildNeg(builder, value, ""), value, "");
    LLVMValueRef zeros = ir_call_intrinsic(builder, "llvm.ctlz", IR_TYPES(wide), IR_VALUES(size, ir_bool(false)));
    LLVMValueRef length =
        LLVMBuildSub(builder, ir_i64(LLVMGetIntTypeWidth(wide)), LLVMBuildTrunc(builder, zeros, ir_int(64), ""), "");
    LLVMValueRef shift = excess_over(builder, length, 64), wide_shift = LLVMBuildZExt(builder, shift, wide, "");
    LLVMValueRef top = LLVMBuildLShr(builder, size, wide_shift, "");
    LLVMValueRef lost = LLVMBuildICmp(builder, LLVMIntNE, LLVMBuildShl(builder, top, wide_shift, ""), size, "");
    top = LLVMBuildOr(builder, LLVMBuildTrunc(builder, top, ir_int(64), ""),
                      LLVMBuildZExt(builder, lost, ir_int(64), ""), "");
    LLVMValueRef rounded = at_least_float(builder, LLVMBuildUIToFP(builder, top, real, ""));
    LLVMValueRef scaled = call_maths(builder, "scalbln", LLVMTypeOf(rounded), IR_VALUES(rounded, shift));
    return LLVMBuildSelect(builder, negative, LLVMBuildFNeg(builder, scaled, ""), scaled, "");
}

// Lowers the exponent until the number is below 2^53, converts that, and shifts it back.
static LLVMValueRef to_wide_integer(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef wide) {
    enum { FRACTION_BITS = 52, BIAS = 1023, EXPONENT_MASK = 0x7ff };
    LLVMTypeRef real = LLVMDoubleTypeInContext(ir_context());
    LLVMValueRef bits = LLVMBuildBitCast(builder, LLVMBuildFPCast(builder, value, real, ""), ir_int(64), "");
    LLVMValueRef exponent =
        LLVMBuildAnd(builder, LLVMBuildLShr(builder, bits, ir_i64(FRACTION_BITS), ""), ir_i64(EXPONENT_MASK), "");
    LLVMValueRef shift = excess_over(builder, exponent, BIAS + FRACTION_BITS);
    bits = LLVMBuildSub(builder, bits, LLVMBuildShl(builder, shift, ir_i64(FRACTION_BITS), ""), "");
    LLVMValueRef top = LLVMBuildFPToSI(builder, LLVMBuildBitCast(builder, bits, real, ""), ir_int(64), "");
    return LLVMBuildShl(builder, LLVMBuildSExt(builder, top, wide, ""), LLVMBuildZExt(builder, shift, wide, ""), "");
}

static void lower_element(struct element *element, LLVMValueRef instruction) {
    LLVMBuilderRef builder = element->builder;
    g_autofree char *stem = intrinsic_stem(instruction);
    if (stem || ir_is(instruction, LLVMFRem)) lower_function(element, stem ? stem : "fmod");
    else if (ir_has_kind(element->operands[0], LLVMIntegerTypeKind))
        element->results[0] =
            from_wide_integer(builder, element->operands[0], ir_is(instruction, LLVMSIToFP), element->result_types[0]);
    else element->results[0] = to_wide_integer(builder, element->operands[0], element->result_types[0]);

    for (unsigned k = 0; k < element->result_count; k++)
        element->results[k] = ir_has_kind(element->results[k], LLVMIntegerTypeKind)
                                  ? LLVMBuildIntCast2(builder, element->results[k], element->result_types[k], true, "")
                                  : LLVMBuildFPCast(builder, element->results[k], element->result_types[k], "");
}

void lower_to_maths_call(LLVMValueRef instruction) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction), first = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    bool gives_two = ir_has_kind(instruction, LLVMStructTypeKind);
    struct element element = {builder, .result_count = gives_two ? 2 : 1,
                              .operand_count =
                                  (unsigned)LLVMGetNumOperands(instruction) - ir_is(instruction, LLVMCall)};
    LLVMValueRef results[2] = {0};
    for (unsigned k = 0; k < element.result_count; k++) {
        results[k] = LLVMGetPoison(gives_two ? LLVMStructGetTypeAtIndex(type, k) : type);
        element.result_types[k] = scalar_of(LLVMTypeOf(results[k]));
    }
    for (unsigned at = 0; at < (is_vector(first) ? LLVMGetVectorSize(first) : 1); at++) {
        for (unsigned k = 0; k < element.operand_count; k++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, k);
            if (is_vector(LLVMTypeOf(operand))) operand = LLVMBuildExtractElement(builder, operand, ir_i32(at), "");
            element.operands[k] = at_least_float(builder, operand);
        }
        lower_element(&element, instruction);
        for (unsigned k = 0; k < element.result_count; k++)
            results[k] = is_vector(first)
                             ? LLVMBuildInsertElement(builder, results[k], element.results[k], ir_i32(at), "")
                             : element.results[k];
    }
    LLVMValueRef whole = gives_two ? LLVMGetPoison(type) : results[0];
    for (unsigned k = 0; gives_two && k < 2; k++) whole = LLVMBuildInsertValue(builder, whole, results[k], k, "");
    ir_replace(instruction, whole);
}
