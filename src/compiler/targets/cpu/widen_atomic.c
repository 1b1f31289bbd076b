// Atomic updates of one address, whose old values nobody wants: the lanes' values are combined first.
#include "targets/cpu/widener.h"

#include "ir/edit.h"

enum identity { ZERO, ALL_ONES, GREATEST, LEAST };

// Floating-point addition is left out, because its result depends on the grouping.
static const struct {
    LLVMAtomicRMWBinOp operation;
    enum identity identity;
    const char *reduction;
} combinable[] = {
    {LLVMAtomicRMWBinOpAdd, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpSub, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpOr, ZERO, "llvm.vector.reduce.or"},
    {LLVMAtomicRMWBinOpXor, ZERO, "llvm.vector.reduce.xor"},
    {LLVMAtomicRMWBinOpAnd, ALL_ONES, "llvm.vector.reduce.and"},
    {LLVMAtomicRMWBinOpUMin, ALL_ONES, "llvm.vector.reduce.umin"},
    {LLVMAtomicRMWBinOpUMax, ZERO, "llvm.vector.reduce.umax"},
    {LLVMAtomicRMWBinOpMin, GREATEST, "llvm.vector.reduce.smin"},
    {LLVMAtomicRMWBinOpMax, LEAST, "llvm.vector.reduce.smax"},
};

static LLVMValueRef identity_of(enum identity identity, LLVMTypeRef type) {
    uint64_t least = UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1);
    const uint64_t values[] = {0, UINT64_MAX, least - 1, least};
    return ir_constant(type, (int64_t)values[identity]);
}

LLVMValueRef widen_atomic(struct widener *widener, LLVMValueRef old) {
    LLVMValueRef pointer = LLVMGetOperand(old, 0);
    bool may_combine = is_uniform(widener->shapes, pointer) && !LLVMGetFirstUse(old) && !LLVMGetVolatile(old) &&
                       ir_size_of(ir_module_of(old), LLVMTypeOf(old)) <= 8;
    for (size_t k = 0; may_combine && k < G_N_ELEMENTS(combinable); k++) {
        if (combinable[k].operation != LLVMGetAtomicRMWBinOp(old)) continue;
        LLVMValueRef values = vector_of(widener, LLVMGetOperand(old, 1));
        LLVMValueRef identities = vector_of(widener, identity_of(combinable[k].identity, LLVMTypeOf(old)));
        values = LLVMBuildSelect(widener->builder, mask_vector(widener), values, identities, "");
        LLVMValueRef total = ir_call_intrinsic(widener->builder, combinable[k].reduction, IR_TYPES(LLVMTypeOf(values)),
                                               IR_VALUES(values));
        LLVMValueRef once = ir_insert_copy(widener->builder, old);
        LLVMSetOperand(once, 0, scalar_of(widener, pointer));
        LLVMSetOperand(once, 1, total);
        return NULL;
    }
    return widen_serially(widener, old);
}
