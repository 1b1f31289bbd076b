#include "kernel/openmp.h"

#include "ir/containers.h"

bool is_task_pointer(LLVMValueRef value) {
    if (!ir_is(value, LLVMLoad) || !strstr(ir_name(ir_function_of(value)), "omp_outlined")) return false;
    const char *slot = ir_name(LLVMGetOperand(value, 0));
    return g_str_equal(slot, "__context.addr") || g_pattern_match_simple(".*priv.ptr.addr*", slot);
}

LLVMValueRef shared_origin(LLVMValueRef parameter) {
    LLVMValueRef region = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(region, index) != parameter) index++;
    ir_foreach_user(call, region) {
        if (!LLVMIsAInstruction(call)) continue;
        // __kmpc_fork_call takes three operands of its own, and gives the region two.
        unsigned operand = ir_callee(call) == region ? index : index + 1;
        if (operand < (unsigned)LLVMGetNumOperands(call)) return LLVMGetOperand(call, operand);
    }
    return NULL;
}
