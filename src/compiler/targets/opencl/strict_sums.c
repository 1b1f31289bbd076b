#include "targets/opencl/strict_sums.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "targets/opencl/hidden_zero.h"
#include "targets/opencl/intrinsics.h"

#define BUILD(operation, ...) LLVMBuild##operation(builder, __VA_ARGS__, "")

static bool is_sum(LLVMValueRef value) { return ir_is(value, LLVMFAdd) || ir_is(value, LLVMFSub); }
static bool is_step(LLVMValueRef value) { return is_sum(value) || ir_is(value, LLVMFMul) || ir_is(value, LLVMFDiv); }

// What a value may pass through, unchanged, on its way to the next turn.
static bool may_carry(LLVMValueRef value) {
    return ir_is(value, LLVMPHI) || ir_is(value, LLVMSelect) || ir_is(value, LLVMBitCast) || ir_is(value, LLVMFreeze) ||
           ir_accessed_pointer(value);
}

static bool may_end_a_turn(LLVMValueRef step) {
    bool goes_on = false, is_carried = false;
    ir_foreach_operand(k, step) {
        LLVMValueRef operand = LLVMGetOperand(step, k);
        goes_on |= may_carry(operand) || (is_step(operand) && is_sum(operand) == is_sum(step));
    }
    ir_foreach_user(user, step) is_carried |= may_carry(user);
    return goes_on && is_carried;
}

static void disguise(LLVMValueRef step, LLVMValueRef zero) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(step);
    LLVMValueRef a = LLVMGetOperand(step, 0), b = LLVMGetOperand(step, 1);
    LLVMValueRef whole = is_sum(step) ? BUILD(Add, zero, ir_i32(ir_is(step, LLVMFAdd) ? 1 : -1)) : zero;
    LLVMValueRef hidden = BUILD(SIToFP, whole, LLVMTypeOf(step));
    if (ir_is(step, LLVMFDiv)) {
        ir_replace(step, BUILD(FSub, ir_insert_copy(builder, step), hidden));
        return;
    }
    ir_replace(step, is_sum(step) ? call_opencl(builder, "fma", IR_VALUES(b, hidden, a))
                                  : call_opencl(builder, "fma", IR_VALUES(a, b, BUILD(FNeg, hidden))));
}

void keep_sums_in_order(LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    g_autoptr(GPtrArray) steps = list_new();
    bool is_reducible = cfg_is_reducible(cfg);
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(step, block->block)
            if ((block->loop || !is_reducible) && is_step(step) && may_end_a_turn(step)) list_add(steps, step);
    if (!steps->len) return;
    LLVMValueRef zero = build_hidden_zero(function);
    each(LLVMValueRef, step, steps) disguise(step, zero);
}
