#include "targets/cpu/expressions.h"

#include "targets/cpu/widener.h"

enum { DEEPEST_EXPRESSION = 10 };

bool is_arithmetic(LLVMValueRef value) {
    return (LLVMIsABinaryOperator(value) && !ir_is_division(value)) || LLVMIsACastInst(value) ||
           ir_is(value, LLVMICmp) || ir_is(value, LLVMSelect) || ir_is(value, LLVMFreeze) ||
           ir_is(value, LLVMGetElementPtr);
}

bool is_conjunction(LLVMValueRef condition) {
    return ir_is(condition, LLVMAnd) ||
           (ir_is(condition, LLVMSelect) && LLVMGetOperand(condition, 2) == ir_bool(false));
}

// The builder folds constants, and so builds nothing.
static LLVMValueRef evaluate(LLVMValueRef value, LLVMValueRef variable, int64_t number, unsigned depth) {
    if (value == variable || ir_callee(value) == variable) return ir_constant(LLVMTypeOf(value), number);
    if (LLVMIsAConstantInt(value)) return value;
    if (!depth || !is_arithmetic(value) || !ir_has_kind(value, LLVMIntegerTypeKind)) return NULL;
    LLVMValueRef operands[3] = {0};
    ir_foreach_operand(k, value) {
        operands[k] = evaluate(LLVMGetOperand(value, k), variable, number, depth - 1);
        if (!operands[k]) return NULL;
    }
    if (ir_is(value, LLVMFreeze)) return operands[0];
    g_auto(LLVMBuilderRef) builder = ir_builder_before(value);
    return LLVMIsAConstantInt(rebuild(builder, value, operands, LLVMTypeOf(value)));
}

LLVMValueRef evaluate_at(LLVMValueRef value, LLVMValueRef variable, int64_t number) {
    return evaluate(value, variable, number, DEEPEST_EXPRESSION);
}
