#include "kernel/sides.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/markers.h"

// The value of an instruction that clang uses to negate or convert a truth value, if its operands are constants.
static LLVMValueRef folded(LLVMValueRef instruction) {
    if (!ir_is(instruction, LLVMXor) && !ir_is(instruction, LLVMZExt) && !ir_is(instruction, LLVMICmp)) return NULL;
    ir_foreach_operand(k, instruction)
        if (!LLVMIsAConstantInt(LLVMGetOperand(instruction, k))) return NULL;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    LLVMValueRef a = LLVMGetOperand(instruction, 0);
    if (ir_is(instruction, LLVMZExt)) return LLVMBuildZExt(builder, a, LLVMTypeOf(instruction), "");
    LLVMValueRef b = LLVMGetOperand(instruction, 1);
    return ir_is(instruction, LLVMXor) ? LLVMBuildXor(builder, a, b, "")
                                       : LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), a, b, "");
}

void fold_side_in_block(LLVMBasicBlockRef block, enum side side) {
    bool found = false;
    ir_foreach_instruction(instruction, block) {
        LLVMValueRef value = ir_calls(instruction, MARKER_ON_HOST) ? ir_bool(side == SIDE_HOST)
                             : found                               ? folded(instruction)
                                                                   : NULL;
        if (value) ir_replace(instruction, value), found = true;
    }
    if (found) ir_fold_branch(LLVMGetBasicBlockTerminator(block));
}

void fold_side(LLVMModuleRef module, enum side side) {
    ir_foreach_function(function, module) {
        if (!ir_function_calls(function, MARKER_ON_HOST)) continue;
        ir_foreach_block(block, function) fold_side_in_block(block, side);
        ir_prune(function);
    }
}
