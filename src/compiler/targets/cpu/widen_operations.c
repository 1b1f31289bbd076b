// Arithmetic, comparisons, casts and selects on whole vectors.
#include "targets/cpu/widener.h"

enum { MAX_OPERANDS = 3 };

static LLVMValueRef rebuild_bare(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef *operands, LLVMTypeRef type) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(old);
    const char *name = ir_name(old);
    // Its operands have no bits in common only in the lanes that are on, and a base may belong to one that is off.
    if (opcode == LLVMOr && LLVMGetIsDisjoint(old)) opcode = LLVMAdd;
    if (LLVMIsABinaryOperator(old)) return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], name);
    if (LLVMIsACastInst(old)) return LLVMBuildCast(builder, opcode, operands[0], type, name);
    switch (opcode) {
    case LLVMFNeg: return LLVMBuildFNeg(builder, operands[0], name);
    case LLVMFreeze: return LLVMBuildFreeze(builder, operands[0], name);
    case LLVMICmp: return LLVMBuildICmp(builder, LLVMGetICmpPredicate(old), operands[0], operands[1], name);
    case LLVMFCmp: return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(old), operands[0], operands[1], name);
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], name);
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(old), operands[0], operands + 1,
                             (unsigned)LLVMGetNumOperands(old) - 1, name);
    case LLVMCall:
        return LLVMBuildCall2(builder, LLVMGetCalledFunctionType(old), LLVMGetCalledValue(old), operands,
                              LLVMGetNumArgOperands(old), name);
    default: {
        LLVMValueRef copy = LLVMInstructionClone(old);
        ir_foreach_operand(k, old) LLVMSetOperand(copy, k, operands[k]);
        LLVMInsertIntoBuilder(builder, copy);
        return copy;
    }
    }
}

LLVMValueRef rebuild(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef *operands, LLVMTypeRef type) {
    LLVMValueRef built = rebuild_bare(builder, old, operands, type);
    if (LLVMCanValueUseFastMathFlags(old) && LLVMIsAInstruction(built) && LLVMCanValueUseFastMathFlags(built))
        LLVMSetFastMathFlags(built, LLVMGetFastMathFlags(old));
    return built;
}

static LLVMValueRef blend_members(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b) {
    if (ir_has_kind(a, LLVMVectorTypeKind)) return LLVMBuildSelect(builder, condition, a, b, "");
    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(a));
    for (unsigned k = 0; k < member_count(LLVMTypeOf(a)); k++) {
        LLVMValueRef from_a = build_member(builder, a, k), from_b = build_member(builder, b, k);
        whole = build_with_member(builder, whole, blend_members(builder, condition, from_a, from_b), k);
    }
    return whole;
}

// Masks that were worked out as scalars stay scalars.
static LLVMValueRef combine_as_bits(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(old);
    if (LLVMTypeOf(old) != ir_int(1) ||
        (opcode != LLVMSelect && opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor))
        return NULL;
    LLVMValueRef bits[MAX_OPERANDS] = {0};
    ir_foreach_operand(k, old) {
        LLVMValueRef operand = LLVMGetOperand(old, k);
        if (!is_uniform(widener->shapes, operand) && !comes_from_bits(vector_of(widener, operand))) return NULL;
    }
    ir_foreach_operand(k, old) {
        LLVMValueRef operand = LLVMGetOperand(old, k);
        bits[k] = is_uniform(widener->shapes, operand)
                      ? LLVMBuildSExt(builder, scalar_of(widener, operand), ir_int(64), "")
                      : bits_of(builder, vector_of(widener, operand));
        bits[k] = LLVMBuildFreeze(builder, bits[k], "");
    }
    if (opcode != LLVMSelect) return flags_of(widener, LLVMBuildBinOp(builder, opcode, bits[0], bits[1], ""));
    LLVMValueRef chosen = LLVMBuildAnd(builder, bits[0], bits[1], "");
    LLVMValueRef others = LLVMBuildAnd(builder, LLVMBuildNot(builder, bits[0], ""), bits[2], "");
    return flags_of(widener, LLVMBuildOr(builder, chosen, others, ""));
}

// The lanes that are off divide by 1.
static LLVMValueRef safe_divisor(struct widener *widener, LLVMValueRef old, LLVMValueRef dividend) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef old_divisor = LLVMGetOperand(old, 1), divisor = vector_of(widener, old_divisor);
    LLVMValueRef one = vector_of(widener, ir_constant(LLVMTypeOf(old), 1));
    bool is_signed = ir_is(old, LLVMSDiv) || ir_is(old, LLVMSRem);
    if (!is_uniform(widener->shapes, old_divisor))
        return widener->mask ? LLVMBuildSelect(builder, mask_vector(widener), divisor, one, "") : divisor;
    if (!is_signed || LLVMIsConstant(divisor)) return divisor;
    // A guarded value is built again wherever it is used, so this cannot rest on the mask.
    LLVMValueRef ones = LLVMConstAllOnes(LLVMTypeOf(divisor));
    LLVMValueRef least = LLVMBuildNot(builder, LLVMBuildLShr(builder, ones, one, ""), "");
    LLVMValueRef overflows = LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, divisor, ones, ""),
                                          LLVMBuildICmp(builder, LLVMIntEQ, dividend, least, ""), "");
    return LLVMBuildSelect(builder, overflows, one, divisor, "");
}

// No processor divides a vector of integers. A double's quotient is too precise to round up to a whole number.
static LLVMValueRef divide_as_doubles(struct widener *widener, LLVMValueRef old, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef builder = widener->builder;
    bool is_signed = ir_is(old, LLVMSDiv) || ir_is(old, LLVMSRem);
    LLVMTypeRef doubles = wide_type(widener, LLVMDoubleTypeInContext(ir_context()));
    LLVMValueRef real_a = LLVMBuildCast(builder, is_signed ? LLVMSIToFP : LLVMUIToFP, a, doubles, "");
    LLVMValueRef real_b = LLVMBuildCast(builder, is_signed ? LLVMSIToFP : LLVMUIToFP, b, doubles, "");
    LLVMValueRef quotient = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI,
                                          LLVMBuildFDiv(builder, real_a, real_b, ""), LLVMTypeOf(a), "");
    if (ir_is(old, LLVMSDiv) || ir_is(old, LLVMUDiv)) return quotient;
    return LLVMBuildSub(builder, a, LLVMBuildMul(builder, quotient, b, ""), "");
}

static LLVMValueRef widen_division(struct widener *widener, LLVMValueRef old) {
    LLVMValueRef dividend = LLVMBuildFreeze(widener->builder, vector_of(widener, LLVMGetOperand(old, 0)), "");
    LLVMValueRef operands[MAX_OPERANDS] = {dividend, safe_divisor(widener, old, dividend)};
    if (LLVMIsConstant(operands[1])) return rebuild(widener->builder, old, operands, NULL);
    if (LLVMGetIntTypeWidth(LLVMTypeOf(old)) <= 32) return divide_as_doubles(widener, old, operands[0], operands[1]);
    if (!shape_of(widener->shapes, old).is_guarded)
        note_slow_step(&widener->options->steps, old, "64-bit division runs one lane at a time");
    return rebuild(widener->builder, old, operands, NULL);
}

static bool is_slow_on_long_index(const struct widener *widener, LLVMValueRef old) {
    bool converts = ir_is(old, LLVMSIToFP) || ir_is(old, LLVMUIToFP);
    int64_t divisor = 0;
    bool divides =
        ir_is_division(old) && ir_is_integer(LLVMGetOperand(old, 1), &divisor) && divisor > 0 && divisor <= INT32_MAX;
    if (!(divides || (converts && !widener->options->isa->has_mask_registers))) return false;
    struct shape shape = shape_of(widener->shapes, LLVMGetOperand(old, 0));
    return LLVMTypeOf(LLVMGetOperand(old, 0)) == ir_int(64) && shape_is_exact(shape) && !shape.is_grouped &&
           shape.stride > 0 && shape.stride <= INT16_MAX;
}

// x86 divides 64-bit integers one at a time, and before AVX-512 converts them so too. An index mostly fits in 31 bits.
static LLVMValueRef widen_as_short_index(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef index = LLVMGetOperand(old, 0), base = LLVMBuildFreeze(builder, scalar_of(widener, index), ""), result;
    int64_t stride = shape_of(widener->shapes, index).stride;
    struct fork fork =
        fork_begin(widener, LLVMBuildICmp(builder, LLVMIntULE, base, ir_i64(INT32_MAX - stride * widener->width), ""));
    LLVMValueRef narrow = build_run(builder, LLVMBuildTrunc(builder, base, ir_int(32), ""), stride, widener->width);
    LLVMTypeRef type = wide_type(widener, LLVMTypeOf(old));
    if (ir_is_division(old)) {
        LLVMValueRef divisor = vector_of(widener, ir_i32(LLVMConstIntGetSExtValue(LLVMGetOperand(old, 1))));
        LLVMOpcode opcode = ir_is(old, LLVMSDiv) || ir_is(old, LLVMUDiv) ? LLVMUDiv : LLVMURem;
        result = LLVMBuildZExt(builder, LLVMBuildBinOp(builder, opcode, narrow, divisor, ""), type, "");
    } else {
        result = LLVMBuildSIToFP(builder, narrow, type, "");
    }
    fork_otherwise(widener, &fork, result);
    return fork_end(widener, &fork, loop_over_lanes(widener, old));
}

// Clang passes small structs and complex numbers as short vectors, which LLVM then casts to and from integers.
static LLVMValueRef recast_members(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef value = vector_of(widener, LLVMGetOperand(old, 0));
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(old, 0)), to = LLVMTypeOf(old);
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir_module_of(old)), to);
    if (bits > 64) return widen_serially(widener, old);
    LLVMTypeRef whole_type = wide_type(widener, ir_int(bits));
    LLVMValueRef whole =
        is_simple_type(from) ? LLVMBuildBitCast(builder, value, whole_type, "") : LLVMConstNull(whole_type);
    for (unsigned k = 0; !is_simple_type(from) && k < member_count(from); k++) {
        unsigned member_bits = bits / member_count(from);
        LLVMValueRef member =
            LLVMBuildBitCast(builder, build_member(builder, value, k), wide_type(widener, ir_int(member_bits)), "");
        member = LLVMBuildZExtOrBitCast(builder, LLVMBuildFreeze(builder, member, ""), whole_type, "");
        member = LLVMBuildShl(builder, member, vector_of(widener, ir_constant(ir_int(bits), k * member_bits)), "");
        whole = LLVMBuildOr(builder, whole, member, "");
    }
    if (is_simple_type(to)) return LLVMBuildBitCast(builder, whole, wide_type(widener, to), "");
    LLVMValueRef result = LLVMGetPoison(wide_type(widener, to));
    for (unsigned k = 0; k < member_count(to); k++) {
        unsigned member_bits = bits / member_count(to);
        LLVMValueRef member =
            LLVMBuildLShr(builder, whole, vector_of(widener, ir_constant(ir_int(bits), k * member_bits)), "");
        member = LLVMBuildTruncOrBitCast(builder, member, wide_type(widener, ir_int(member_bits)), "");
        result = build_with_member(builder, result,
                                   LLVMBuildBitCast(builder, member, wide_type(widener, member_type(to, k)), ""), k);
    }
    return result;
}

static bool has_constant_member(LLVMValueRef old, unsigned *k) {
    int64_t index = 0;
    if (ir_is(old, LLVMExtractValue) || ir_is(old, LLVMInsertValue)) {
        *k = LLVMGetIndices(old)[0];
        return LLVMGetNumIndices(old) == 1;
    }
    if (!ir_is(old, LLVMExtractElement) && !ir_is(old, LLVMInsertElement)) return false;
    if (!ir_is_integer(LLVMGetOperand(old, (unsigned)LLVMGetNumOperands(old) - 1), &index)) return false;
    *k = (unsigned)index;
    return index >= 0 && index < member_count(LLVMTypeOf(LLVMGetOperand(old, 0)));
}

static LLVMValueRef widen_compound(struct widener *widener, LLVMValueRef old) {
    LLVMValueRef first = LLVMGetOperand(old, 0);
    unsigned k;
    if (ir_is(old, LLVMBitCast)) return recast_members(widener, old);
    if (ir_is(old, LLVMSelect) && is_simple_type(LLVMTypeOf(first))) {
        LLVMValueRef condition = vector_of(widener, first), a = vector_of(widener, LLVMGetOperand(old, 1));
        return blend_members(widener->builder, condition, a, vector_of(widener, LLVMGetOperand(old, 2)));
    }
    if (!has_constant_member(old, &k)) return widen_serially(widener, old);
    LLVMValueRef whole = vector_of(widener, first);
    if (ir_is(old, LLVMExtractValue) || ir_is(old, LLVMExtractElement)) return build_member(widener->builder, whole, k);
    return build_with_member(widener->builder, whole, vector_of(widener, LLVMGetOperand(old, 1)), k);
}

static bool has_only_simple_types(LLVMValueRef old) {
    ir_foreach_operand(k, old)
        if (!is_simple_type(LLVMTypeOf(LLVMGetOperand(old, k)))) return false;
    return is_simple_type(LLVMTypeOf(old));
}

LLVMValueRef widen_operation(struct widener *widener, LLVMValueRef old) {
    if (ir_accessed_pointer(old)) return widen_serially(widener, old);
    if (!has_only_simple_types(old)) return widen_compound(widener, old);
    if (is_slow_on_long_index(widener, old)) return widen_as_short_index(widener, old);
    if (ir_is_division(old)) return widen_division(widener, old);
    LLVMValueRef special = ir_is(old, LLVMCall)   ? widen_function(widener, old)
                           : ir_is(old, LLVMICmp) ? widen_affine_comparison(widener, old)
                                                  : combine_as_bits(widener, old);
    if (special) return special;
    if (ir_is(old, LLVMCall) || ir_is(old, LLVMFRem)) return widen_serially(widener, old);
    g_autoptr(GPtrArray) operands = list_new();
    ir_foreach_operand(k, old) {
        LLVMValueRef operand = LLVMGetOperand(old, k);
        bool may_be_scalar = ir_is(old, LLVMGetElementPtr) || (ir_is(old, LLVMSelect) && k == 0);
        list_add(operands, may_be_scalar && is_uniform(widener->shapes, operand) ? scalar_of(widener, operand)
                                                                                 : vector_of(widener, operand));
    }
    return rebuild(widener->builder, old, (LLVMValueRef *)operands->pdata, wide_type(widener, LLVMTypeOf(old)));
}
