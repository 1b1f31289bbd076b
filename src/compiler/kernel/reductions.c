#include "kernel/reductions.h"

#include <heddle/impl/types.h>
#include <math.h>

#include "ir/build.h"

const char *operation_name(enum operation operation) {
    static const char *const names[] = {"+", "*", "min", "max", "&", "|", "^", "its function"};
    return names[operation];
}

bool is_floating(const struct reduction *reduction) {
    return reduction->element_class == HD_IMPL_REAL || reduction->element_class == HD_IMPL_COMPLEX;
}

// A complex number is a vector of its two parts.
static LLVMTypeRef element_type(const struct reduction *reduction) {
    if (!is_floating(reduction)) return ir_int(reduction->element_bytes * 8);
    bool is_complex = reduction->element_class == HD_IMPL_COMPLEX;
    LLVMTypeRef part = reduction->element_bytes == (is_complex ? 8 : 4) ? LLVMFloatTypeInContext(ir_context())
                                                                        : LLVMDoubleTypeInContext(ir_context());
    return is_complex ? LLVMVectorType(part, 2) : part;
}

// -0.0 rather than 0.0, because only it leaves every sum unchanged.
static LLVMValueRef floating_identity(enum operation operation, LLVMTypeRef type) {
    static const double identities[] = {-0.0, 1, INFINITY, -INFINITY};
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) return LLVMConstReal(type, identities[operation]);
    LLVMTypeRef part = LLVMGetElementType(type);
    return LLVMConstVector(IR_VALUES(LLVMConstReal(part, identities[operation]), LLVMConstReal(part, -0.0)));
}

static LLVMValueRef identity(LLVMBuilderRef builder, const struct reduction *reduction) {
    LLVMTypeRef type = element_type(reduction);
    if (is_floating(reduction)) return floating_identity(reduction->operation, type);
    LLVMValueRef one = ir_constant(type, 1),
                 ones = reduction->element_class == HD_IMPL_BOOL ? one : LLVMConstAllOnes(type);
    bool is_signed = reduction->element_class == HD_IMPL_SIGNED;
    LLVMValueRef greatest = is_signed ? LLVMBuildLShr(builder, ones, one, "") : ones;
    switch (reduction->operation) {
    case OPERATION_MULTIPLY: return one;
    case OPERATION_AND: return ones;
    case OPERATION_MIN: return greatest;
    case OPERATION_MAX: return is_signed ? LLVMBuildNot(builder, greatest, "") : LLVMConstNull(type);
    default: return LLVMConstNull(type);
    }
}

static LLVMValueRef complex_product(LLVMBuilderRef builder, LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef a = LLVMBuildExtractElement(builder, x, ir_i32(0), "");
    LLVMValueRef b = LLVMBuildExtractElement(builder, x, ir_i32(1), "");
    LLVMValueRef c = LLVMBuildExtractElement(builder, y, ir_i32(0), "");
    LLVMValueRef d = LLVMBuildExtractElement(builder, y, ir_i32(1), "");
    LLVMValueRef ac = LLVMBuildFMul(builder, a, c, ""), bd = LLVMBuildFMul(builder, b, d, "");
    LLVMValueRef ad = LLVMBuildFMul(builder, a, d, ""), bc = LLVMBuildFMul(builder, b, c, "");
    x = LLVMBuildInsertElement(builder, x, LLVMBuildFSub(builder, ac, bd, ""), ir_i32(0), "");
    return LLVMBuildInsertElement(builder, x, LLVMBuildFAdd(builder, ad, bc, ""), ir_i32(1), "");
}

static LLVMValueRef combination(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef a,
                                LLVMValueRef b) {
    enum operation operation = reduction->operation;
    if (operation == OPERATION_MIN || operation == OPERATION_MAX) {
        // Unlike minnum, minimumnum says which zero it gives, so every device agrees.
        bool is_max = operation == OPERATION_MAX;
        const char *name = is_max ? "llvm.umax" : "llvm.umin";
        if (reduction->element_class == HD_IMPL_SIGNED) name = is_max ? "llvm.smax" : "llvm.smin";
        if (reduction->element_class == HD_IMPL_REAL) name = is_max ? "llvm.maximumnum" : "llvm.minimumnum";
        return ir_call_intrinsic(builder, name, IR_TYPES(LLVMTypeOf(a)), IR_VALUES(a, b));
    }
    if (reduction->element_class == HD_IMPL_COMPLEX && operation == OPERATION_MULTIPLY)
        return complex_product(builder, a, b);
    if (is_floating(reduction))
        return LLVMBuildBinOp(builder, operation == OPERATION_ADD ? LLVMFAdd : LLVMFMul, a, b, "");
    if (reduction->element_class == HD_IMPL_BOOL && operation == OPERATION_ADD) operation = OPERATION_OR;
    switch (operation) {
    case OPERATION_ADD: return LLVMBuildAdd(builder, a, b, "");
    case OPERATION_MULTIPLY: return LLVMBuildMul(builder, a, b, "");
    case OPERATION_AND: return LLVMBuildAnd(builder, a, b, "");
    case OPERATION_OR: return LLVMBuildOr(builder, a, b, "");
    default: return LLVMBuildXor(builder, a, b, "");
    }
}

// Sets each element of `into` to the identity, or with `from` to the combination.
static void build_elementwise(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef count,
                              LLVMValueRef into, LLVMValueRef from) {
    LLVMTypeRef type = element_type(reduction);
    unsigned alignment = MIN(reduction->element_bytes, reduction->variable->alignment);
    bool repeats = count != ir_i64(1);
    struct ir_counted_loop loop = repeats ? ir_begin_loop(builder, count) : (struct ir_counted_loop){0};
    LLVMValueRef index = repeats ? loop.index : ir_i64(0), value;
    into = LLVMBuildInBoundsGEP2(builder, type, into, &index, 1, "");
    if (from) {
        LLVMValueRef a = ir_load(builder, type, into, alignment);
        from = LLVMBuildInBoundsGEP2(builder, type, from, &index, 1, "");
        value = combination(builder, reduction, a, ir_load(builder, type, from, alignment));
    } else {
        value = identity(builder, reduction);
    }
    ir_store(builder, value, into, alignment);
    if (repeats) ir_end_loop(builder, loop);
}

void build_identity(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef count, LLVMValueRef into) {
    build_elementwise(builder, reduction, count, into, NULL);
}

void build_combination(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef count, LLVMValueRef into,
                       LLVMValueRef from) {
    build_elementwise(builder, reduction, count, into, from);
}
