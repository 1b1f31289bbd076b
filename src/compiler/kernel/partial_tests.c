// Comparisons with a partial result, and the code that they control.
#include "kernel/partial_trace.h"

#include "ir/cfg.h"
#include "kernel/library.h"

static bool has_other_effect(const struct trace *trace, LLVMValueRef instruction) {
    if (is_print(instruction)) return true;
    ir_foreach_operand(k, instruction) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, k);
        if (writes_through_operand(instruction, k) && !set_has(trace->pointers, pointer) && !is_local(pointer))
            return true;
    }
    return false;
}

// Whether a comparison is true when the other value is below the partial result (-1), above it (1), or neither (0).
static int direction_of(const struct trace *trace, LLVMValueRef test) {
    int direction = 0;
    if (ir_is(test, LLVMICmp)) {
        LLVMIntPredicate is = LLVMGetICmpPredicate(test);
        if (is == LLVMIntSLT || is == LLVMIntSLE || is == LLVMIntULT || is == LLVMIntULE) direction = -1;
        if (is == LLVMIntSGT || is == LLVMIntSGE || is == LLVMIntUGT || is == LLVMIntUGE) direction = 1;
    } else if (ir_is(test, LLVMFCmp)) {
        LLVMRealPredicate is = LLVMGetFCmpPredicate(test);
        if (is == LLVMRealOLT || is == LLVMRealOLE) direction = -1;
        if (is == LLVMRealOGT || is == LLVMRealOGE) direction = 1;
    }
    if (!direction) return 0;
    return direction * (is_partial(trace, LLVMGetOperand(test, 1)) - is_partial(trace, LLVMGetOperand(test, 0)));
}

// Whether one side of a branch puts the other value of the comparison in the partial result's place.
static bool takes_other_value(const struct trace *trace, LLVMBasicBlockRef side) {
    ir_foreach_instruction(instruction, side)
        if (assigns_afresh(trace, instruction)) return true;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(side);
    if (LLVMGetNumSuccessors(terminator) == 1)
        ir_foreach_phi(phi, LLVMGetSuccessor(terminator, 0))
            for (unsigned k = 0; is_partial(trace, phi) && k < LLVMCountIncoming(phi); k++)
                if (LLVMGetIncomingBlock(phi, k) == side && !is_partial(trace, LLVMGetIncomingValue(phi, k)))
                    return true;
    return false;
}

static LLVMValueRef effect_under(const struct trace *trace, const struct cfg_block *side) {
    g_autoptr(GPtrArray) blocks = list_new();
    g_autoptr(GHashTable) seen = map_new();
    list_add(blocks, side);
    each(struct cfg_block *, block, blocks) {
        if (!cfg_dominates(side, block) || !set_add(seen, block)) continue;
        ir_foreach_instruction(instruction, block->block)
            if (has_other_effect(trace, instruction)) return instruction;
        g_ptr_array_extend(blocks, block->successors, NULL, NULL);
    }
    return NULL;
}

static LLVMValueRef check_branch(const struct trace *trace, const Cfg *cfg, LLVMValueRef branch) {
    bool is_extreme = trace->operation == OPERATION_MIN || trace->operation == OPERATION_MAX;
    int wrong = trace->operation == OPERATION_MIN ? 1 : -1;
    int direction = is_extreme && ir_is(branch, LLVMBr) ? direction_of(trace, LLVMGetCondition(branch)) : 0;
    ir_foreach_successor(k, branch) {
        const struct cfg_block *side = cfg_find(cfg, LLVMGetSuccessor(branch, k));
        if (!side || side->predecessors->len != 1) continue;
        if ((k == 0 ? direction : -direction) == wrong && takes_other_value(trace, side->block)) return branch;
        // After a loop that tests it, all goes on as before.
        const struct cfg_loop *loop = side->dominator->loop;
        LLVMValueRef effect = cfg_loop_holds(loop, side) ? effect_under(trace, side) : NULL;
        if (effect) return effect;
    }
    return NULL;
}

LLVMValueRef check_tests(struct trace *trace, LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    each(LLVMValueRef, test, trace->tests) {
        LLVMValueRef misuse = LLVMIsATerminatorInst(test) ? check_branch(trace, cfg, test) : NULL;
        if (misuse) return misuse;
        if (has_other_effect(trace, test)) return test;
        ir_foreach_user(user, test)
            if (!is_partial(trace, user)) list_add_once(trace->tests, user);
    }
    return NULL;
}
