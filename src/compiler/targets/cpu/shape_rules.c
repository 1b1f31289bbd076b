#include "targets/cpu/shape_rules.h"

#include "kernel/primitives.h"

typedef struct shape_verdict Verdict;

static const Verdict varying = {.shape.kind = SHAPE_VARYING};
static const Verdict uniform = {.shape.kind = SHAPE_AFFINE};

// A division by something that is not a constant is taken to be by a row's length, and so to change rarely.
enum { LARGEST_DIVIDED_STRIDE = 4 };

bool is_simple_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind &&
           kind != LLVMVoidTypeKind;
}

bool is_plain_access(LLVMValueRef instruction) {
    return !LLVMGetVolatile(instruction) && LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

bool packs_like_array(LLVMValueRef access) {
    LLVMTypeRef type = LLVMTypeOf(ir_is(access, LLVMStore) ? LLVMGetOperand(access, 0) : access);
    uint64_t bytes = ir_size_of(ir_module_of(access), type);
    if (!is_simple_type(type) || bytes > 8) return false;
    return LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) == 8 * bytes;
}

uint64_t private_stride(LLVMValueRef alloca) { return round_up(ir_alloca_bytes(alloca), LLVMGetAlignment(alloca)); }

// 0 for a type that cannot have a stride.
static unsigned index_bits(LLVMValueRef value) {
    if (ir_has_kind(value, LLVMPointerTypeKind)) return 64;
    unsigned bits = ir_has_kind(value, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
    return bits >= 8 && bits <= 64 ? bits : 0;
}

static uint64_t magnitude(int64_t stride) { return stride < 0 ? 0 - (uint64_t)stride : (uint64_t)stride; }

// How many bits the distance from the first lane to past the last takes.
static unsigned reach_bits(const Shapes *shapes, struct shape shape) {
    unsigned stride_bits =
        magnitude(shape.stride) > 1 ? 64 - (unsigned)__builtin_clzll(magnitude(shape.stride) - 1) : 0;
    return stride_bits + (unsigned)__builtin_ctz(shape_span(shapes, shape));
}

bool shape_is_packed(const Shapes *shapes, struct shape shape, LLVMValueRef value) {
    return shape.stride > 0 && !(shape.stride & (shape.stride - 1)) && shape.zeros >= reach_bits(shapes, shape) &&
           reach_bits(shapes, shape) < index_bits(value);
}

static Verdict derive(struct shape from, uint64_t stride, unsigned zeros, unsigned tests) {
    return (Verdict){{SHAPE_AFFINE, (int64_t)stride, MIN(zeros, 64), from.is_grouped, from.is_guarded || tests}, tests};
}

// For what can be checked at run time: operand 0 has a stride, and lanes do not cover half its range.
static Verdict speculate(const Shapes *shapes, LLVMValueRef instruction, int64_t stride, unsigned tests) {
    LLVMValueRef operand = LLVMGetOperand(instruction, 0);
    struct shape shape = shape_of(shapes, operand);
    return reach_bits(shapes, shape) < index_bits(operand) ? derive(shape, (uint64_t)stride, 0, tests) : varying;
}

static Verdict sum(struct shape a, struct shape b, uint64_t scale) {
    uint64_t stride = (uint64_t)a.stride + (uint64_t)b.stride * scale;
    bool splits_a_base = a.is_grouped != b.is_grouped && (a.is_grouped ? b.stride : a.stride);
    unsigned zeros = splits_a_base ? 0 : MIN(a.zeros, b.zeros);
    a.is_grouped |= b.is_grouped;
    a.is_guarded |= b.is_guarded;
    return derive(a, stride, zeros, 0);
}

static Verdict shift_right(const Shapes *shapes, LLVMValueRef instruction, struct shape a, unsigned count) {
    unsigned order = ir_is(instruction, LLVMAShr) ? TEST_SIGNED_ORDER : TEST_UNSIGNED_ORDER;
    bool is_packed = shape_is_packed(shapes, a, LLVMGetOperand(instruction, 0));
    unsigned zeros = a.zeros > count ? a.zeros - count : 0;
    if (is_packed && count >= reach_bits(shapes, a)) return derive(a, 0, 0, 0);
    if ((unsigned)__builtin_ctzll((uint64_t)a.stride) >= count)
        return is_packed ? derive(a, (uint64_t)(a.stride >> count), zeros, 0)
                         : speculate(shapes, instruction, a.stride >> count, order);
    return count > reach_bits(shapes, a) ? speculate(shapes, instruction, 0, order | TEST_ENDS) : varying;
}

static Verdict bitwise(const Shapes *shapes, LLVMValueRef instruction, struct shape a, uint64_t mask) {
    unsigned bits = index_bits(instruction), low = mask ? (unsigned)__builtin_ctzll(mask) : 64;
    bool is_and = ir_is(instruction, LLVMAnd);
    if (ir_is(instruction, LLVMXor) && mask == UINT64_MAX) return derive(a, 0 - (uint64_t)a.stride, 0, 0);
    if (shape_is_packed(shapes, a, instruction)) {
        uint64_t lane_bits = (uint64_t)a.stride * (shape_span(shapes, a) - 1);
        unsigned zeros = is_and ? MAX(a.zeros, low) : MIN(a.zeros, low);
        if (!(mask & lane_bits)) return derive(a, is_and ? 0 : (uint64_t)a.stride, zeros, 0);
        return is_and && (mask & lane_bits) == lane_bits ? derive(a, (uint64_t)a.stride, zeros, 0) : varying;
    }
    // A run of ones wraps the value around; lanes rarely straddle that point if the run is long.
    uint64_t filled = mask | (mask - 1);
    if (!is_and || !mask || filled & (filled + 1) || (unsigned)__builtin_ctzll((uint64_t)a.stride) < low)
        return varying;
    unsigned high = MIN((unsigned)__builtin_popcountll(filled), bits);
    if (high == bits) return derive(a, (uint64_t)a.stride, MAX(a.zeros, low), 0);
    return high >= reach_bits(shapes, a) + 2 ? speculate(shapes, instruction, a.stride, TEST_ENDS) : varying;
}

static Verdict division(const Shapes *shapes, LLVMValueRef instruction, struct shape a) {
    if (!is_uniform(shapes, LLVMGetOperand(instruction, 1))) return varying;
    bool is_signed = ir_is(instruction, LLVMSDiv) || ir_is(instruction, LLVMSRem);
    bool is_remainder = ir_is(instruction, LLVMSRem) || ir_is(instruction, LLVMURem);
    int64_t divisor = 0;
    bool is_constant = ir_is_integer(LLVMGetOperand(instruction, 1), &divisor) && divisor != -1;
    unsigned tests = is_signed && !is_constant ? TEST_DIVISOR : 0;
    if (!a.stride) return derive(a, 0, 0, tests);
    if (magnitude(a.stride) > LARGEST_DIVIDED_STRIDE ||
        (is_constant && magnitude(divisor) >> reach_bits(shapes, a) < 2))
        return varying;
    tests |= TEST_ENDS | (is_signed ? TEST_SIGNED_ORDER : TEST_UNSIGNED_ORDER);
    return speculate(shapes, instruction, is_remainder ? a.stride : 0, tests);
}

static Verdict binary(const Shapes *shapes, LLVMValueRef instruction) {
    struct shape a = shape_of(shapes, LLVMGetOperand(instruction, 0)),
                 b = shape_of(shapes, LLVMGetOperand(instruction, 1));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(instruction))) return sum(a, b, 1);
    if (opcode == LLVMSub) return sum(a, b, UINT64_MAX);
    if (ir_is_division(instruction)) return division(shapes, instruction, a);
    int64_t constant;
    if (!ir_is_integer(LLVMGetOperand(instruction, 1), &constant)) return varying;
    if (opcode == LLVMMul) return derive(a, (uint64_t)a.stride * (uint64_t)constant, a.zeros + b.zeros, 0);
    if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)
        return bitwise(shapes, instruction, a, (uint64_t)constant);
    if (constant < 0 || constant >= index_bits(instruction)) return varying;
    if (opcode == LLVMShl) return derive(a, (uint64_t)a.stride << constant, a.zeros + (unsigned)constant, 0);
    return shift_right(shapes, instruction, a, (unsigned)constant);
}

static Verdict cast(const Shapes *shapes, LLVMValueRef instruction) {
    LLVMValueRef operand = LLVMGetOperand(instruction, 0);
    struct shape a = shape_of(shapes, operand);
    if (index_bits(instruction) <= index_bits(operand) || shape_is_packed(shapes, a, operand))
        return derive(a, (uint64_t)a.stride, a.zeros, 0);
    return speculate(shapes, instruction, a.stride,
                     ir_is(instruction, LLVMSExt) ? TEST_SIGNED_ORDER : TEST_UNSIGNED_ORDER);
}

static Verdict address(const Shapes *shapes, LLVMValueRef instruction) {
    Verdict verdict = {shape_of(shapes, LLVMGetOperand(instruction, 0)), 0};
    LLVMTypeRef type = LLVMGetGEPSourceElementType(instruction);
    for (unsigned k = 1; k < (unsigned)LLVMGetNumOperands(instruction); k++) {
        LLVMValueRef index = LLVMGetOperand(instruction, k);
        if (k > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index));
            continue;
        }
        if (k > 1) type = LLVMGetElementType(type);
        if (shape_of(shapes, index).stride && index_bits(index) != 64) return varying;
        verdict = sum(verdict.shape, shape_of(shapes, index), ir_size_of(ir_module_of(instruction), type));
    }
    verdict.shape.zeros = 0;
    return verdict;
}

// An index that is clamped to a bound keeps its stride away from that bound.
static Verdict clamp(const Shapes *shapes, LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    struct shape a = shape_of(shapes, LLVMGetOperand(call, 0));
    if (!is_uniform(shapes, LLVMGetOperand(call, 1)) || magnitude(a.stride) > LARGEST_DIVIDED_STRIDE) return varying;
    bool is_signed = g_str_has_prefix(name, "llvm.s");
    return speculate(shapes, call, a.stride, TEST_ENDS | (is_signed ? TEST_SIGNED_ORDER : TEST_UNSIGNED_ORDER));
}

static bool is_clamp(LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    return g_str_has_prefix(name, "llvm.smin.") || g_str_has_prefix(name, "llvm.smax.") ||
           g_str_has_prefix(name, "llvm.umin.") || g_str_has_prefix(name, "llvm.umax.") ||
           g_str_has_prefix(name, "llvm.usub.sat.");
}

static Verdict with_strides(const Shapes *shapes, LLVMValueRef instruction) {
    if (!index_bits(instruction)) return varying;
    if (LLVMIsABinaryOperator(instruction)) return binary(shapes, instruction);
    struct shape first = shape_of(shapes, LLVMGetOperand(instruction, 0));
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr: return cast(shapes, instruction);
    case LLVMFreeze: return (Verdict){first, 0};
    case LLVMGetElementPtr: return address(shapes, instruction);
    case LLVMCall: return is_clamp(instruction) ? clamp(shapes, instruction) : varying;
    case LLVMSelect:
        if (!shape_is_uniform(first)) return varying;
        return (Verdict){shape_meet(shape_of(shapes, LLVMGetOperand(instruction, 1)),
                                    shape_of(shapes, LLVMGetOperand(instruction, 2))),
                         0};
    default: return varying;
    }
}

static bool compares_indices(const Shapes *shapes, LLVMValueRef condition) {
    return ir_is(condition, LLVMICmp) && shape_of(shapes, LLVMGetOperand(condition, 0)).kind == SHAPE_AFFINE &&
           shape_of(shapes, LLVMGetOperand(condition, 1)).kind == SHAPE_AFFINE;
}

// `x == 0 ? n - 1 : x - 1` chooses one way everywhere but at an edge. So does `x + (x < n - 1)`.
static Verdict choice_by_index(const Shapes *shapes, LLVMValueRef instruction) {
    if (!index_bits(instruction) || !compares_indices(shapes, LLVMGetOperand(instruction, 0))) return varying;
    if (!ir_is(instruction, LLVMSelect)) return derive(uniform.shape, 0, 0, TEST_CHOICE);
    struct shape a = shape_of(shapes, LLVMGetOperand(instruction, 1)),
                 b = shape_of(shapes, LLVMGetOperand(instruction, 2));
    if (a.kind == SHAPE_UNKNOWN || b.kind == SHAPE_UNKNOWN) return (Verdict){.shape.kind = SHAPE_UNKNOWN};
    if (a.kind != SHAPE_AFFINE || b.kind != SHAPE_AFFINE || (a.stride && b.stride && a.stride != b.stride))
        return varying;
    a.is_grouped |= b.is_grouped;
    return derive(a, (uint64_t)(a.stride ? a.stride : b.stride), 0, TEST_CHOICE);
}

static unsigned zeros_without_strides(const Shapes *shapes, LLVMValueRef instruction) {
    if (!ir_has_kind(instruction, LLVMIntegerTypeKind) || !LLVMGetNumOperands(instruction)) return 0;
    unsigned a = shape_of(shapes, LLVMGetOperand(instruction, 0)).zeros;
    if (ir_is(instruction, LLVMTrunc) || ir_is(instruction, LLVMZExt) || ir_is(instruction, LLVMSExt)) return a;
    if (!LLVMIsABinaryOperator(instruction)) return 0;
    unsigned b = shape_of(shapes, LLVMGetOperand(instruction, 1)).zeros;
    int64_t count = 0;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMXor: return MIN(a, b);
    case LLVMAnd: return MAX(a, b);
    case LLVMMul: return a + b;
    case LLVMShl: return a + (ir_is_integer(LLVMGetOperand(instruction, 1), &count) ? (unsigned)count % 64 : 0);
    case LLVMLShr:
    case LLVMAShr:
        return ir_is_integer(LLVMGetOperand(instruction, 1), &count) && count >= 0 && count < a ? a - (unsigned)count
                                                                                                : 0;
    default: return 0;
    }
}

// Every operand is the same across a group, so the instruction can run once for each.
static Verdict without_strides(const Shapes *shapes, LLVMValueRef instruction, struct shape all) {
    if (!shape_is_uniform(all)) {
        if (!is_simple_type(LLVMTypeOf(instruction)) || (all.is_guarded && !index_bits(instruction))) return varying;
        if (ir_is_division(instruction)) return division(shapes, instruction, all);
        if (all.is_guarded &&
            (ir_is(instruction, LLVMLoad) || (ir_is(instruction, LLVMCall) && !is_clamp(instruction))))
            return varying;
    }
    return derive(all, 0, zeros_without_strides(shapes, instruction), 0);
}

static bool has_own_shape(const Shapes *shapes, LLVMValueRef call, Verdict *verdict) {
    struct shape counting = {SHAPE_AFFINE, 1, 64, ir_calls(call, CPU_LANE_IN_GROUP), false};
    if (ir_calls(call, CPU_LANE) || ir_calls(call, CPU_LANE_IN_GROUP)) *verdict = (Verdict){counting, 0};
    else if (ir_calls(call, CPU_GROUP)) *verdict = (Verdict){{.kind = SHAPE_AFFINE, .is_grouped = true}, 0};
    else if (ir_calls(call, CPU_ANY) || ir_calls(call, CPU_ALL) || ir_calls(call, PRIMITIVE_BALLOT)) *verdict = uniform;
    else if (ir_calls(call, PRIMITIVE_SHUFFLE32) || ir_calls(call, PRIMITIVE_SHUFFLE64)) {
        struct shape value = shape_of(shapes, LLVMGetOperand(call, 0)),
                     lane = shape_of(shapes, LLVMGetOperand(call, 1));
        *verdict = shape_is_uniform(value) || shape_is_uniform(lane) ? uniform : varying;
        if (value.kind == SHAPE_UNKNOWN || lane.kind == SHAPE_UNKNOWN) verdict->shape.kind = SHAPE_UNKNOWN;
    } else if (ir_calls(call, CPU_LEADING) || !ir_is_pure_call(call)) *verdict = varying;
    else return false;
    return true;
}

static Verdict wrapped(Verdict verdict, LLVMValueRef instruction) {
    unsigned unused = 64 - index_bits(instruction);
    if (unused < 64) verdict.shape.stride = (int64_t)((uint64_t)verdict.shape.stride << unused) >> unused;
    return verdict;
}

Verdict shape_rule(const Shapes *shapes, LLVMValueRef instruction) {
    Verdict verdict;
    if (ir_is(instruction, LLVMCall) && has_own_shape(shapes, instruction, &verdict)) return verdict;
    if (ir_is(instruction, LLVMAlloca)) return derive(uniform.shape, private_stride(instruction), 0, 0);
    if (ir_has_kind(instruction, LLVMVoidTypeKind)) return varying;
    if (ir_accessed_pointer(instruction) && !(ir_is(instruction, LLVMLoad) && is_plain_access(instruction)))
        return varying;
    bool may_choose = ir_is(instruction, LLVMSelect) || ir_is(instruction, LLVMZExt) || ir_is(instruction, LLVMSExt);
    if (may_choose && shape_of(shapes, LLVMGetOperand(instruction, 0)).kind == SHAPE_VARYING)
        return choice_by_index(shapes, instruction);
    struct shape all = {.kind = SHAPE_AFFINE};
    bool has_strides = false;
    ir_foreach_operand(k, instruction) {
        struct shape operand = shape_of(shapes, LLVMGetOperand(instruction, k));
        if (operand.kind != SHAPE_AFFINE) return (Verdict){.shape.kind = operand.kind};
        has_strides |= operand.stride != 0;
        all.is_grouped |= operand.is_grouped;
        all.is_guarded |= operand.is_guarded;
    }
    return wrapped(has_strides ? with_strides(shapes, instruction) : without_strides(shapes, instruction, all),
                   instruction);
}
