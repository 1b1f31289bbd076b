#include "kernel/indirect_parameters.h"

#include <llvm-c/DebugInfo.h>

#include "abi/descriptor.h"
#include "ir/build.h"
#include "ir/source.h"

// Clang keeps the pointer in a slot that nothing reads, and the parameter's declaration names that slot.
static LLVMValueRef store_into_slot(LLVMValueRef parameter, GHashTable *declarations) {
    ir_foreach_user(user, parameter)
        if (ir_is(user, LLVMStore) && map_get(declarations, LLVMGetOperand(user, 1)) &&
            strstr(ir_name(LLVMGetOperand(user, 1)), ".indirect_addr"))
            return user;
    return NULL;
}

static void copy_parameter(LLVMValueRef store, const struct declaration *declaration) {
    LLVMValueRef parameter = LLVMGetOperand(store, 0), slot = LLVMGetOperand(store, 1);
    uint64_t bytes = ir_variable_bytes(declaration->variable);
    // Nothing states the type's alignment, but it divides the size.
    unsigned alignment = (unsigned)MIN(bytes & -bytes, HD_MAX_ALIGNMENT);
    LLVMValueRef copy = ir_local(ir_function_of(store), LLVMArrayType2(ir_int(8), bytes), declaration->name);
    LLVMSetAlignment(copy, alignment);
    LLVMReplaceAllUsesWith(parameter, copy);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(store);
    LLVMValueRef move = LLVMBuildMemCpy(builder, copy, alignment, parameter, 1, ir_i64((int64_t)bytes));
    LLVMDIBuilderRef debug = LLVMCreateDIBuilder(ir_module_of(store));
    LLVMDIBuilderInsertDeclareRecordBefore(debug, copy, declaration->variable,
                                           LLVMDIBuilderCreateExpression(debug, NULL, 0), declaration->location, move);
    LLVMDisposeDIBuilder(debug);
    LLVMInstructionEraseFromParent(store);
    LLVMInstructionEraseFromParent(slot);
}

void copy_indirect_parameters(LLVMValueRef function) {
    g_autoptr(GHashTable) declarations = NULL;
    for (unsigned k = 0; k < LLVMCountParams(function); k++) {
        if (!LLVMGetEnumAttributeAtIndex(function, k + 1, ir_attribute_kind("dead_on_return"))) continue;
        if (!declarations) declarations = ir_declarations(function);
        LLVMValueRef store = store_into_slot(LLVMGetParam(function, k), declarations);
        if (store) copy_parameter(store, map_get(declarations, LLVMGetOperand(store, 1)));
    }
}
