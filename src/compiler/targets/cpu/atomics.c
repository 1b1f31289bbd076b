#include "targets/cpu/atomics.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/cpu/agreement.h"
#include "targets/cpu/recompute.h"

#define FINAL_MARK "hd.final"

enum { LIST_LENGTH = 64 };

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
    if (!ir_is(instruction, LLVMAtomicRMW)) return false;
    bool is_real = ir_has_kind(instruction, LLVMFloatTypeKind) || ir_has_kind(instruction, LLVMDoubleTypeKind);
    return plain_opcode(instruction) == (is_real ? LLVMFAdd : LLVMAdd) && !LLVMGetFirstUse(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingMonotonic && !LLVMGetVolatile(instruction);
}

// Additions commute, and the arguments and the partial result are the thread's own.
static bool may_observe(LLVMValueRef instruction) {
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    if (pointer) return !is_blind_addition(instruction) && !LLVMIsAArgument(ir_base_pointer(pointer));
    if (!ir_is(instruction, LLVMCall)) return ir_is(instruction, LLVMFence);
    return !ir_is_pure_call(instruction) && !g_str_has_prefix(ir_callee_name(instruction), "llvm.lifetime.");
}

// A barrier shows the rest of the block what a thread did before it finished.
static GHashTable *blocks_of_early_ends(LLVMValueRef thread, const struct kernel *kernel) {
    GHashTable *blocks = map_new();
    if (!ir_function_calls(thread, PRIMITIVE_BARRIER)) return blocks;
    g_autoptr(Agreement) agreement = agreement_new(thread, differs_by_thread, kernel);
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(agreement->departures, NULL, NULL);
    each(struct cfg_block *, block, pending)
        if (set_add(blocks, block->block)) g_ptr_array_extend(pending, block->successors, NULL, NULL);
    return blocks;
}

void mark_final_additions(LLVMValueRef thread, const struct kernel *kernel) {
    g_autoptr(Cfg) cfg = cfg_new(thread);
    g_autoptr(GHashTable) ends_early = blocks_of_early_ends(thread, kernel);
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
    each(struct cfg_block *, block, cfg->blocks) {
        if (set_has(is_followed, block) || set_has(ends_early, block->block)) continue;
        LLVMValueRef last = LLVMGetLastInstruction(block->block);
        for (; last && !may_observe(last); last = LLVMGetPreviousInstruction(last))
            if (is_blind_addition(last)) ir_mark(last, FINAL_MARK);
    }
}

bool is_final_addition(LLVMValueRef instruction) {
    return is_blind_addition(instruction) && LLVMGetMetadata(instruction, ir_metadata_kind(FINAL_MARK));
}

// Integers are added up. Floating-point values wait in a list, because their sum depends on the grouping.
struct deferral {
    LLVMValueRef atomic;
    LLVMValueRef pending; // a variable: the sum, or the length of the list
    LLVMValueRef list;
};

// Before `next`, applies what is pending, unless it compares with `bound` as `unless` says.
static void apply_before(LLVMValueRef next, const struct deferral *deferral, LLVMIntPredicate unless, int64_t bound) {
    LLVMBasicBlockRef after = LLVMGetInstructionParent(next);
    LLVMBasicBlockRef apply = ir_new_block(ir_function_of(next), "deferred");
    g_auto(LLVMBuilderRef) builder = ir_open_before(next);
    LLVMValueRef pending = ir_load_local(builder, deferral->pending);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, unless, pending, ir_constant(LLVMTypeOf(pending), bound), ""),
                    after, apply);
    LLVMPositionBuilderAtEnd(builder, apply);
    LLVMValueRef address = recompute(builder, LLVMGetOperand(deferral->atomic, 0));
    const char *add_all = ir_has_kind(deferral->atomic, LLVMFloatTypeKind) ? CPU_ADD_FLOATS : CPU_ADD_DOUBLES;
    if (deferral->list) ir_call_named(builder, add_all, ir_void(), IR_VALUES(address, deferral->list, pending));
    else LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, address, pending, LLVMAtomicOrderingMonotonic, false);
    LLVMBuildStore(builder, LLVMConstNull(LLVMTypeOf(pending)), deferral->pending);
    LLVMBuildBr(builder, after);
}

static void defer(LLVMValueRef atomic, GPtrArray *exits) {
    LLVMValueRef function = ir_function_of(atomic), value = LLVMGetOperand(atomic, 1);
    LLVMTypeRef type = LLVMTypeOf(atomic);
    bool is_integer = ir_has_kind(atomic, LLVMIntegerTypeKind);
    struct deferral deferral = {atomic, ir_local(function, is_integer ? type : ir_int(64), "pending"),
                                is_integer ? NULL : ir_local(function, LLVMArrayType2(type, LIST_LENGTH), "addends")};
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(deferral.pending));
    LLVMBuildStore(builder, LLVMConstNull(LLVMGetAllocatedType(deferral.pending)), deferral.pending);
    // If nothing is pending, an address that no thread used is not touched.
    each(LLVMValueRef, exit, exits) apply_before(exit, &deferral, LLVMIntEQ, 0);
    if (!is_integer) apply_before(atomic, &deferral, LLVMIntULT, LIST_LENGTH);
    LLVMPositionBuilderBefore(builder, atomic);
    LLVMValueRef pending = ir_load_local(builder, deferral.pending);
    if (!is_integer)
        LLVMBuildStore(builder, value, LLVMBuildInBoundsGEP2(builder, type, deferral.list, &pending, 1, ""));
    LLVMBuildStore(builder, LLVMBuildAdd(builder, pending, is_integer ? value : ir_i64(1), ""), deferral.pending);
    LLVMInstructionEraseFromParent(atomic);
}

void defer_final_additions(LLVMValueRef entry) {
    g_autoptr(GPtrArray) exits = list_new();
    g_autoptr(GPtrArray) additions = list_new();
    ir_foreach_in_function(instruction, entry) {
        if (ir_is(instruction, LLVMRet)) list_add(exits, instruction);
        else if (is_final_addition(instruction) && can_recompute(LLVMGetOperand(instruction, 0)))
            list_add(additions, instruction);
    }
    each(LLVMValueRef, atomic, additions) defer(atomic, exits);
}
