#include "kernel/indirect_parameters.h"

#include <llvm-c/DebugInfo.h>

#include "abi/descriptor.h"
#include "ir/build.h"
#include "ir/source.h"

// Clang keeps the pointer in a slot that nothing reads, and the parameter's declaration names that slot.
static LLVMValueRef store_into_slot(LLVMValueRef parameter) {
    ir_foreach_user(user, parameter)
        if (ir_is(user, LLVMStore) && strstr(ir_name(LLVMGetOperand(user, 1)), ".indirect_addr")) return user;
    return NULL;
}

// For a function without debug information, the size is that of a caller's copy. 0 if there is none.
static uint64_t bytes_passed(LLVMValueRef function, unsigned k) {
    ir_foreach_user(call, function)
        if (ir_is(call, LLVMCall) && ir_callee(call) == function && k < LLVMGetNumArgOperands(call) &&
            LLVMIsAAllocaInst(LLVMGetOperand(call, k)))
            return ir_alloca_bytes(LLVMGetOperand(call, k));
    return 0;
}

static void copy_parameter(LLVMValueRef store, uint64_t bytes, const struct declaration *declaration) {
    LLVMValueRef parameter = LLVMGetOperand(store, 0), slot = LLVMGetOperand(store, 1);
    // Nothing states the type's alignment, but it divides the size.
    unsigned alignment = (unsigned)MIN(bytes & -bytes, HD_MAX_ALIGNMENT);
    LLVMValueRef copy = ir_local_bytes(ir_function_of(store), bytes, alignment, "parameter");
    LLVMReplaceAllUsesWith(parameter, copy);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(store);
    LLVMValueRef move = LLVMBuildMemCpy(builder, copy, alignment, parameter, 1, ir_i64((int64_t)bytes));
    if (declaration) {
        LLVMDIBuilderRef debug = LLVMCreateDIBuilder(ir_module_of(store));
        LLVMMetadataRef expression = LLVMDIBuilderCreateExpression(debug, NULL, 0);
        LLVMDIBuilderInsertDeclareRecordBefore(debug, copy, declaration->variable, expression, declaration->location,
                                               move);
        LLVMDisposeDIBuilder(debug);
    }
    LLVMInstructionEraseFromParent(store);
    LLVMInstructionEraseFromParent(slot);
}

void copy_indirect_parameters(LLVMValueRef function) {
    g_autoptr(GHashTable) declarations = NULL;
    for (unsigned k = 0; k < LLVMCountParams(function); k++) {
        if (!LLVMGetEnumAttributeAtIndex(function, k + 1, ir_attribute_kind("dead_on_return"))) continue;
        LLVMValueRef store = store_into_slot(LLVMGetParam(function, k));
        if (!store) continue;
        if (!declarations) declarations = ir_declarations(function);
        const struct declaration *declaration = map_get(declarations, LLVMGetOperand(store, 1));
        uint64_t bytes = declaration ? ir_variable_bytes(declaration->variable) : bytes_passed(function, k);
        if (bytes) {
            copy_parameter(store, bytes, declaration);
        } else {
            error_at(NOWHERE, "'%s' has a kernel, and a struct parameter whose size hdcc cannot tell",
                     ir_name(function));
            remedy("remove the function's 'nodebug' attribute");
        }
    }
}
