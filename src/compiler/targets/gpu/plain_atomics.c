#include "targets/gpu/plain_atomics.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"

static LLVMValueRef plain_form(LLVMValueRef atomic, LLVMValueRef *operands, unsigned count) {
    LLVMTypeRef types[3];
    for (unsigned k = 0; k < count; k++) types[k] = LLVMTypeOf(operands[k]);
    LLVMValueRef function =
        LLVMAddFunction(ir_module_of(atomic), "hd.plain", LLVMFunctionType(LLVMTypeOf(atomic), types, count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attributes(function, LLVMAttributeFunctionIndex, "alwaysinline");
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, ""));
    LLVMValueRef copy = ir_insert_copy(builder, atomic);
    for (unsigned k = 0; k < count; k++) LLVMSetOperand(copy, k, LLVMGetParam(function, k));
    LLVMBuildRet(builder, ir_has_kind(copy, LLVMVoidTypeKind) ? NULL : copy);
    ir_run_function_passes(function, "lower-atomic", NULL);
    return function;
}

LLVMValueRef call_plain_form(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef pointer) {
    LLVMValueRef operands[3];
    unsigned count = (unsigned)LLVMGetNumOperands(atomic);
    for (unsigned k = 0; k < count; k++) operands[k] = LLVMGetOperand(atomic, k);
    operands[ir_is(atomic, LLVMStore)] = pointer;
    return ir_call(builder, plain_form(atomic, operands, count), operands, count);
}
