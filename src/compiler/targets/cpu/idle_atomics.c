#include "targets/cpu/idle_atomics.h"

#include "ir/build.h"
#include "ir/edit.h"

static LLVMValueRef changes_nothing(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old) {
    LLVMValueRef value = LLVMGetOperand(atomic, 1);
    switch (LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpMin: return LLVMBuildICmp(builder, LLVMIntSLE, old, value, "");
    case LLVMAtomicRMWBinOpMax: return LLVMBuildICmp(builder, LLVMIntSGE, old, value, "");
    case LLVMAtomicRMWBinOpUMin: return LLVMBuildICmp(builder, LLVMIntULE, old, value, "");
    case LLVMAtomicRMWBinOpUMax: return LLVMBuildICmp(builder, LLVMIntUGE, old, value, "");
    case LLVMAtomicRMWBinOpFMin: return LLVMBuildFCmp(builder, LLVMRealOLE, old, value, "");
    default: return LLVMBuildFCmp(builder, LLVMRealOGE, old, value, "");
    }
}

static bool is_relaxed_extreme(LLVMValueRef atomic) {
    if (!ir_is(atomic, LLVMAtomicRMW) || LLVMGetVolatile(atomic) || ir_accessed_bytes(atomic) > 8 ||
        LLVMGetOrdering(atomic) != LLVMAtomicOrderingMonotonic)
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    return (operation >= LLVMAtomicRMWBinOpMax && operation <= LLVMAtomicRMWBinOpUMin) ||
           operation == LLVMAtomicRMWBinOpFMin || operation == LLVMAtomicRMWBinOpFMax;
}

static void look_first(LLVMValueRef atomic) {
    LLVMBasicBlockRef after = LLVMGetInstructionParent(atomic), change = ir_new_block(ir_function_of(atomic), "change");
    g_auto(LLVMBuilderRef) builder = ir_open_before(atomic);
    LLVMValueRef old = ir_load(builder, LLVMTypeOf(atomic), LLVMGetOperand(atomic, 0), LLVMGetAlignment(atomic));
    LLVMSetOrdering(old, LLVMAtomicOrderingMonotonic);
    LLVMBuildCondBr(builder, changes_nothing(builder, atomic, old), after, change);
    LLVMPositionBuilderAtEnd(builder, change);
    LLVMValueRef locked = ir_insert_copy(builder, atomic);
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderBefore(builder, atomic);
    LLVMValueRef either = LLVMBuildPhi(builder, LLVMTypeOf(atomic), "");
    ir_add_incoming(either, old, LLVMGetInstructionParent(old));
    ir_add_incoming(either, locked, change);
    ir_replace(atomic, either);
}

void skip_idle_atomics(LLVMValueRef function) {
    g_autoptr(GPtrArray) extremes = list_new();
    ir_foreach_in_function(instruction, function)
        if (is_relaxed_extreme(instruction)) list_add(extremes, instruction);
    each(LLVMValueRef, atomic, extremes) look_first(atomic);
}
