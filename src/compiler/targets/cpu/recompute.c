#include "targets/cpu/recompute.h"

// About what a spill and a reload cost, counted in instructions.
enum { RECOMPUTED_INSTRUCTIONS = 12 };

bool reads_constant_parameter(LLVMValueRef load) {
    LLVMValueRef base = ir_base_pointer(LLVMGetOperand(load, 0)), function = ir_function_of(load);
    for (unsigned k = 0; k < LLVMCountParams(function); k++)
        if (LLVMGetParam(function, k) == base)
            return LLVMGetEnumAttributeAtIndex(function, k + 1, ir_attribute_kind("readonly"));
    return false;
}

static bool fits_budget(LLVMValueRef value, int *budget) {
    if (!LLVMIsAInstruction(value)) return true;
    bool is_pure = (LLVMIsABinaryOperator(value) && !ir_is_division(value)) || LLVMIsACastInst(value) ||
                   LLVMIsACmpInst(value) || ir_is(value, LLVMGetElementPtr) || ir_is(value, LLVMSelect) ||
                   ir_is(value, LLVMInsertElement) || ir_is(value, LLVMShuffleVector) ||
                   (ir_is(value, LLVMLoad) && reads_constant_parameter(value));
    if (!is_pure || --*budget < 0) return false;
    ir_foreach_operand(k, value)
        if (!fits_budget(LLVMGetOperand(value, k), budget)) return false;
    return true;
}

bool can_recompute(LLVMValueRef value) {
    int budget = RECOMPUTED_INSTRUCTIONS;
    return fits_budget(value, &budget);
}

LLVMValueRef recompute(LLVMBuilderRef builder, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value)) return value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    ir_foreach_operand(k, value) LLVMSetOperand(copy, k, recompute(builder, LLVMGetOperand(value, k)));
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}
