// Nothing tells LLVM what kind of memory an atomic is on, since it may be pinned or unified. So where an instruction
// would be wrong on such memory, LLVM makes it a loop of compare-and-swap.
#include "targets/hip/atomics.h"

#include "ir/build.h"

static unsigned scope_named(const char *name) { return LLVMGetSyncScopeID(ir_context(), name, strlen(name)); }

static bool acquires(LLVMValueRef atomic) {
    if (ir_is(atomic, LLVMAtomicCmpXchg))
        return LLVMGetCmpXchgSuccessOrdering(atomic) != LLVMAtomicOrderingMonotonic ||
               LLVMGetCmpXchgFailureOrdering(atomic) != LLVMAtomicOrderingMonotonic;
    LLVMAtomicOrdering ordering = LLVMGetOrdering(atomic);
    return !ir_is(atomic, LLVMStore) && ordering >= LLVMAtomicOrderingAcquire && ordering != LLVMAtomicOrderingRelease;
}

// If a wave has not written to an address itself, LLVM may read it through the scalar cache, which no fence empties.
// Inline assembly counts as a write.
static void forget_memory_after(LLVMValueRef atomic) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(atomic));
    LLVMTypeRef type = LLVMFunctionType(ir_void(), NULL, 0, false);
    const char *effects = "~{memory}";
    LLVMValueRef nothing =
        LLVMGetInlineAsm(type, "", 0, effects, strlen(effects), true, false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(builder, type, nothing, NULL, 0, "");
}

// The optimiser has already marked the loads that may use that cache. The code generator finds those that still may.
static void clear_unwritten_marks(LLVMValueRef entry) {
    unsigned kind = ir_metadata_kind("amdgpu.noclobber");
    ir_foreach_in_function(load, entry)
        if (ir_is(load, LLVMLoad)) LLVMSetMetadata(load, kind, NULL);
}

// PCIe has no subtraction, so LLVM would make it a loop.
static void add_instead(LLVMValueRef subtraction) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(subtraction);
    LLVMSetOperand(subtraction, 1, LLVMBuildNeg(builder, LLVMGetOperand(subtraction, 1), ""));
    LLVMSetAtomicRMWBinOp(subtraction, LLVMAtomicRMWBinOpAdd);
}

// The host may touch memory only after a wait, so nothing need be ordered beyond the device.
void scope_atomics(LLVMValueRef entry) {
    bool has_acquire = false;
    ir_foreach_in_function(atomic, entry) {
        if (!LLVMIsAtomic(atomic)) continue;
        if (LLVMGetAtomicSyncScopeID(atomic) == scope_named("")) LLVMSetAtomicSyncScopeID(atomic, scope_named("agent"));
        if (ir_is(atomic, LLVMAtomicRMW) && LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpSub) add_instead(atomic);
        if (!acquires(atomic)) continue;
        forget_memory_after(atomic);
        has_acquire = true;
    }
    if (has_acquire) clear_unwritten_marks(entry);
}
