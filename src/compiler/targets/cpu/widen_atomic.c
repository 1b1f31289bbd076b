// Atomic updates of one address: the lanes' values are combined first.
#include "targets/cpu/widener.h"

#include <math.h>

#include "ir/edit.h"

enum identity { ZERO, ALL_ONES, GREATEST, LEAST, NOT_A_NUMBER };

// Floating-point addition is left out, because its result depends on the grouping.
static const struct combination {
    LLVMAtomicRMWBinOp operation;
    enum identity identity;
    const char *reduction;
} combinations[] = {
    {LLVMAtomicRMWBinOpAdd, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpSub, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpOr, ZERO, "llvm.vector.reduce.or"},
    {LLVMAtomicRMWBinOpXor, ZERO, "llvm.vector.reduce.xor"},
    {LLVMAtomicRMWBinOpAnd, ALL_ONES, "llvm.vector.reduce.and"},
    {LLVMAtomicRMWBinOpUMin, ALL_ONES, "llvm.vector.reduce.umin"},
    {LLVMAtomicRMWBinOpUMax, ZERO, "llvm.vector.reduce.umax"},
    {LLVMAtomicRMWBinOpMin, GREATEST, "llvm.vector.reduce.smin"},
    {LLVMAtomicRMWBinOpMax, LEAST, "llvm.vector.reduce.smax"},
    {LLVMAtomicRMWBinOpFMin, NOT_A_NUMBER, "llvm.vector.reduce.fmin"},
    {LLVMAtomicRMWBinOpFMax, NOT_A_NUMBER, "llvm.vector.reduce.fmax"},
};

static LLVMValueRef identity_of(enum identity identity, LLVMTypeRef type) {
    if (identity == NOT_A_NUMBER) return LLVMConstReal(type, NAN);
    uint64_t least = UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1);
    const uint64_t values[] = {0, UINT64_MAX, least - 1, least};
    return ir_constant(type, (int64_t)values[identity]);
}

static const struct combination *find_combination(const struct widener *widener, LLVMValueRef old) {
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(old);
    if (!is_uniform(widener->shapes, LLVMGetOperand(old, 0)) || LLVMGetVolatile(old) || ir_accessed_bytes(old) > 8 ||
        (LLVMGetFirstUse(old) && operation != LLVMAtomicRMWBinOpAdd && operation != LLVMAtomicRMWBinOpSub))
        return NULL;
    for (size_t k = 0; k < G_N_ELEMENTS(combinations); k++)
        if (combinations[k].operation == operation) return &combinations[k];
    return NULL;
}

// The sum of the lanes below each.
static LLVMValueRef sums_before(const struct widener *widener, LLVMValueRef values) {
    LLVMValueRef sums = values, indices[HD_MAX_WARP_SIZE];
    for (unsigned distance = 1; distance < widener->width; distance *= 2) {
        for (unsigned k = 0; k < widener->width; k++) indices[k] = ir_i32(k < distance ? widener->width : k - distance);
        LLVMValueRef lower = LLVMBuildShuffleVector(widener->builder, sums, LLVMConstNull(LLVMTypeOf(sums)),
                                                    LLVMConstVector(indices, widener->width), "");
        sums = LLVMBuildAdd(widener->builder, sums, lower, "");
    }
    return LLVMBuildSub(widener->builder, sums, values, "");
}

LLVMValueRef widen_atomic(struct widener *widener, LLVMValueRef old) {
    const struct combination *combination = find_combination(widener, old);
    if (!combination) return widen_serially(widener, old);
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef values = vector_of(widener, LLVMGetOperand(old, 1));
    LLVMValueRef identities = vector_of(widener, identity_of(combination->identity, LLVMTypeOf(old)));
    values = LLVMBuildSelect(builder, mask_vector(widener), values, identities, "");
    LLVMValueRef total =
        ir_call_intrinsic(builder, combination->reduction, IR_TYPES(LLVMTypeOf(values)), IR_VALUES(values));
    LLVMValueRef once = ir_insert_copy(builder, old);
    LLVMSetOperand(once, 0, scalar_of(widener, LLVMGetOperand(old, 0)));
    LLVMSetOperand(once, 1, total);
    if (!LLVMGetFirstUse(old)) return NULL;
    return LLVMBuildBinOp(builder, combination->operation == LLVMAtomicRMWBinOpAdd ? LLVMAdd : LLVMSub,
                          build_splat(builder, once, widener->width), sums_before(widener, values), "");
}
