#include "targets/opencl/atomics.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/gpu/plain_atomics.h"

static const char *const updates[] = {
    [LLVMAtomicRMWBinOpXchg] = "AtomicExchange", [LLVMAtomicRMWBinOpAdd] = "AtomicIAdd",
    [LLVMAtomicRMWBinOpSub] = "AtomicISub",      [LLVMAtomicRMWBinOpAnd] = "AtomicAnd",
    [LLVMAtomicRMWBinOpOr] = "AtomicOr",         [LLVMAtomicRMWBinOpXor] = "AtomicXor",
    [LLVMAtomicRMWBinOpMax] = "AtomicSMax",      [LLVMAtomicRMWBinOpMin] = "AtomicSMin",
    [LLVMAtomicRMWBinOpUMax] = "AtomicUMax",     [LLVMAtomicRMWBinOpUMin] = "AtomicUMin",
};

static LLVMTypeRef accessed_type(LLVMValueRef atomic) {
    if (ir_is(atomic, LLVMLoad)) return LLVMTypeOf(atomic);
    return LLVMTypeOf(LLVMGetOperand(atomic, !ir_is(atomic, LLVMStore)));
}

const char *atomic_instruction(LLVMValueRef atomic) {
    if (accessed_type(atomic) != ir_int(32) && accessed_type(atomic) != ir_int(64)) return NULL;
    if (ir_is(atomic, LLVMLoad)) return "AtomicLoad";
    if (ir_is(atomic, LLVMStore)) return "AtomicStore";
    if (ir_is(atomic, LLVMAtomicCmpXchg)) return "AtomicCompareExchange";
    size_t operation = LLVMGetAtomicRMWBinOp(atomic);
    return operation < G_N_ELEMENTS(updates) ? updates[operation] : NULL;
}

// The operation itself is done on a private copy of the word.
static void repeat_until_unchanged(LLVMValueRef atomic) {
    unsigned bytes = (unsigned)ir_size_of(ir_module_of(atomic), accessed_type(atomic)), word_bytes = MAX(bytes, 4);
    LLVMTypeRef type = ir_int(8 * word_bytes);
    LLVMValueRef copy = ir_local(ir_function_of(atomic), type, "word"), pointer = ir_accessed_pointer(atomic);
    LLVMAtomicOrdering ordering =
        ir_is(atomic, LLVMAtomicCmpXchg) ? LLVMGetCmpXchgSuccessOrdering(atomic) : LLVMGetOrdering(atomic);
    bool only_reads = ir_is(atomic, LLVMLoad);

    g_auto(LLVMBuilderRef) builder = ir_builder_before(atomic);
    LLVMValueRef offset = ir_i64(0);
    if (bytes < word_bytes)
        offset = LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, pointer, ir_int(64), ""), ir_i64(3), "");
    LLVMValueRef word = ir_advance(builder, pointer, LLVMBuildNeg(builder, offset, ""));
    LLVMValueRef first = ir_load(builder, type, word, word_bytes);
    LLVMSetOrdering(first, only_reads ? ordering : LLVMAtomicOrderingMonotonic);
    LLVMBuildStore(builder, first, copy);

    LLVMValueRef old = ir_load_local(builder, copy);
    LLVMValueRef result = call_plain_form(builder, atomic, ir_advance(builder, copy, offset));
    if (!only_reads) {
        LLVMAtomicOrdering on_failure = LLVMAtomicOrderingMonotonic;
        LLVMValueRef attempt =
            LLVMBuildAtomicCmpXchg(builder, word, old, ir_load_local(builder, copy), ordering, on_failure, false);
        LLVMBuildStore(builder, LLVMBuildExtractValue(builder, attempt, 0, ""), copy);
        LLVMValueRef is_done = LLVMBuildExtractValue(builder, attempt, 1, "");
        ir_split_before(old);
        LLVMBasicBlockRef loop = ir_split_before(atomic);
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop));
        LLVMPositionBuilderAtEnd(builder, loop);
        LLVMBuildCondBr(builder, is_done, LLVMGetInstructionParent(atomic), loop);
    }
    ir_replace(atomic, ir_has_kind(result, LLVMVoidTypeKind) ? NULL : result);
}

// An access of 16 bytes is left for the refusal.
void narrow_atomics(LLVMValueRef function) {
    g_autoptr(GPtrArray) atomics = list_new();
    ir_foreach_in_function(instruction, function)
        if (LLVMIsAtomic(instruction) && !ir_is(instruction, LLVMFence) && !atomic_instruction(instruction) &&
            ir_accessed_bytes(instruction) <= 8)
            list_add(atomics, instruction);
    each(LLVMValueRef, atomic, atomics) repeat_until_unchanged(atomic);
}
