#include "targets/cuda/atomics.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/gpu/plain_atomics.h"

// The host may touch memory only after a wait, so nothing need be ordered beyond the device.
static unsigned device_scope(void) { return LLVMGetSyncScopeID(ir_context(), "device", strlen("device")); }

static void fence_before(LLVMValueRef instruction, LLVMAtomicOrdering ordering) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    LLVMBuildFenceSyncScope(builder, ordering, device_scope(), "");
}

// LLVM 22 emits every atomicrmw as a relaxed one.
static void order_by_fences(LLVMValueRef update) {
    LLVMAtomicOrdering ordering = LLVMGetOrdering(update);
    if (ordering == LLVMAtomicOrderingMonotonic) return;
    if (ordering != LLVMAtomicOrderingAcquire) fence_before(update, ordering);
    if (ordering != LLVMAtomicOrderingRelease) fence_before(LLVMGetNextInstruction(update), LLVMAtomicOrderingAcquire);
    LLVMSetOrdering(update, LLVMAtomicOrderingMonotonic);
}

// The hardware has no subtraction, and LLVM would make it a loop.
static void add_negation(LLVMValueRef update) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(update);
    LLVMSetOperand(update, 1, LLVMBuildFNeg(builder, LLVMGetOperand(update, 1), ""));
    LLVMSetAtomicRMWBinOp(update, LLVMAtomicRMWBinOpFAdd);
}

// An atomic instruction faults on a thread's own variable, which needs none.
static void avoid_in_local_memory(LLVMValueRef atomic) {
    LLVMValueRef function = ir_function_of(atomic);
    LLVMBasicBlockRef before = ir_split_before(atomic), elsewhere = ir_split_before(LLVMGetNextInstruction(atomic));
    LLVMBasicBlockRef local = ir_new_block(function, "local"),
                      after = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(elsewhere), 0);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(before);
    LLVMValueRef is_local =
        ir_call_intrinsic(builder, "llvm.nvvm.isspacep.local", NULL, 0, IR_VALUES(ir_accessed_pointer(atomic)));
    LLVMBuildCondBr(builder, is_local, local, elsewhere);
    LLVMPositionBuilderAtEnd(builder, local);
    LLVMValueRef plain = call_plain_form(builder, atomic, ir_accessed_pointer(atomic));
    LLVMBuildBr(builder, after);
    if (ir_has_kind(atomic, LLVMVoidTypeKind)) return;
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(after));
    LLVMValueRef either = LLVMBuildPhi(builder, LLVMTypeOf(atomic), "");
    LLVMReplaceAllUsesWith(atomic, either);
    ir_add_incoming(either, atomic, elsewhere);
    ir_add_incoming(either, plain, local);
}

void lower_atomics(LLVMValueRef entry) {
    g_autoptr(GPtrArray) atomics = list_new();
    bool has_locals = false;
    ir_foreach_in_function(instruction, entry) {
        has_locals |= ir_is(instruction, LLVMAlloca);
        if (LLVMIsAtomic(instruction)) list_add(atomics, instruction);
    }
    each(LLVMValueRef, atomic, atomics) {
        if (!LLVMIsAtomicSingleThread(atomic)) LLVMSetAtomicSyncScopeID(atomic, device_scope());
        if (ir_is(atomic, LLVMFence)) continue;
        if (ir_is(atomic, LLVMAtomicRMW)) order_by_fences(atomic);
        if (ir_is(atomic, LLVMAtomicRMW) && LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpFSub)
            add_negation(atomic);
        if (has_locals && LLVMTypeOf(ir_accessed_pointer(atomic)) == ir_pointer()) avoid_in_local_memory(atomic);
    }
}
