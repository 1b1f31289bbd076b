#include "targets/cpu/atomics.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/cpu/recompute.h"

#define FINAL_MARK "hd.final"

// LLVMAtomicRMW if no one instruction does it.
static LLVMOpcode plain_opcode(LLVMValueRef atomic) {
    switch (LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpAdd: return LLVMAdd;
    case LLVMAtomicRMWBinOpSub: return LLVMSub;
    case LLVMAtomicRMWBinOpAnd: return LLVMAnd;
    case LLVMAtomicRMWBinOpOr: return LLVMOr;
    case LLVMAtomicRMWBinOpXor: return LLVMXor;
    case LLVMAtomicRMWBinOpFAdd: return LLVMFAdd;
    case LLVMAtomicRMWBinOpFSub: return LLVMFSub;
    default: return LLVMAtomicRMW;
    }
}

void mark_block_atomics(LLVMValueRef function, LLVMValueRef shared) {
    ir_foreach_in_function(atomic, function)
        if (ir_is(atomic, LLVMAtomicRMW) && plain_opcode(atomic) != LLVMAtomicRMW &&
            ir_base_pointer(LLVMGetOperand(atomic, 0)) == shared)
            LLVMSetAtomicSingleThread(atomic, true);
}

void lower_block_atomics(LLVMValueRef function) {
    ir_foreach_in_function(atomic, function) {
        if (!ir_is(atomic, LLVMAtomicRMW) || !LLVMIsAtomicSingleThread(atomic)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(atomic);
        LLVMValueRef pointer = LLVMGetOperand(atomic, 0);
        LLVMValueRef old = ir_load(builder, LLVMTypeOf(atomic), pointer, LLVMGetAlignment(atomic));
        LLVMValueRef updated = LLVMBuildBinOp(builder, plain_opcode(atomic), old, LLVMGetOperand(atomic, 1), "");
        ir_store(builder, updated, pointer, LLVMGetAlignment(atomic));
        ir_replace(atomic, old);
    }
}

static bool is_blind_addition(LLVMValueRef instruction) {
    return ir_is(instruction, LLVMAtomicRMW) && plain_opcode(instruction) == LLVMAdd && !LLVMGetFirstUse(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingMonotonic && !LLVMGetVolatile(instruction);
}

// Additions commute, and the arguments and the partial result are the thread's own.
static bool may_observe(LLVMValueRef instruction) {
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    if (pointer) return !is_blind_addition(instruction) && !LLVMIsAArgument(ir_base_pointer(pointer));
    if (!ir_is(instruction, LLVMCall)) return ir_is(instruction, LLVMFence);
    return !ir_is_pure_call(instruction) && !g_str_has_prefix(ir_callee_name(instruction), "llvm.lifetime.");
}

void mark_final_additions(LLVMValueRef thread) {
    g_autoptr(Cfg) cfg = cfg_new(thread);
    g_autoptr(GPtrArray) followed = list_new(); // the blocks after which something may observe memory
    g_autoptr(GHashTable) is_followed = map_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(instruction, block->block) {
            if (!may_observe(instruction)) continue;
            g_ptr_array_extend(followed, block->predecessors, NULL, NULL);
            break;
        }
    each(struct cfg_block *, block, followed)
        if (set_add(is_followed, block)) g_ptr_array_extend(followed, block->predecessors, NULL, NULL);
    LLVMValueRef mark = LLVMMetadataAsValue(ir_context(), LLVMMDNodeInContext2(ir_context(), NULL, 0));
    each(struct cfg_block *, block, cfg->blocks) {
        LLVMValueRef last = set_has(is_followed, block) ? NULL : LLVMGetLastInstruction(block->block);
        for (; last && !may_observe(last); last = LLVMGetPreviousInstruction(last))
            if (is_blind_addition(last)) LLVMSetMetadata(last, ir_metadata_kind(FINAL_MARK), mark);
    }
}

// A sum of 0 is not applied, so an address that no thread used is not touched.
static void apply_before(LLVMValueRef exit, LLVMValueRef atomic, LLVMValueRef sum) {
    LLVMBasicBlockRef after = LLVMGetInstructionParent(exit), before = ir_split_before(exit);
    LLVMBasicBlockRef apply = ir_new_block(ir_function_of(exit), "deferred");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(before);
    LLVMValueRef total = ir_load_local(builder, sum);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, total, ""), after, apply);
    LLVMPositionBuilderAtEnd(builder, apply);
    LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, recompute(builder, LLVMGetOperand(atomic, 0)), total,
                       LLVMAtomicOrderingMonotonic, false);
    LLVMBuildBr(builder, after);
}

static void defer(LLVMValueRef atomic, GPtrArray *exits) {
    LLVMValueRef sum = ir_local(ir_function_of(atomic), LLVMTypeOf(atomic), "deferred");
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(sum));
    LLVMBuildStore(builder, LLVMConstNull(LLVMTypeOf(atomic)), sum);
    each(LLVMValueRef, exit, exits) apply_before(exit, atomic, sum);
    LLVMPositionBuilderBefore(builder, atomic);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, ir_load_local(builder, sum), LLVMGetOperand(atomic, 1), ""), sum);
    LLVMInstructionEraseFromParent(atomic);
}

void defer_final_additions(LLVMValueRef entry) {
    g_autoptr(GPtrArray) exits = list_new();
    g_autoptr(GPtrArray) additions = list_new();
    ir_foreach_in_function(instruction, entry) {
        if (ir_is(instruction, LLVMRet)) list_add(exits, instruction);
        else if (is_blind_addition(instruction) && LLVMGetMetadata(instruction, ir_metadata_kind(FINAL_MARK)) &&
                 can_recompute(LLVMGetOperand(instruction, 0)))
            list_add(additions, instruction);
    }
    each(LLVMValueRef, atomic, additions) defer(atomic, exits);
}
