#include "targets/gpu/retarget.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"

bool is_laid_out_alike(struct layouts layouts, LLVMTypeRef type) {
    if (!LLVMTypeIsSized(type)) return true;
    if (LLVMABISizeOfType(layouts.host, type) != LLVMABISizeOfType(layouts.gpu, type)) return false;
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) return is_laid_out_alike(layouts, LLVMGetElementType(type));
    for (unsigned k = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && k < LLVMCountStructElementTypes(type); k++)
        if (LLVMOffsetOfElement(layouts.host, type, k) != LLVMOffsetOfElement(layouts.gpu, type, k) ||
            !is_laid_out_alike(layouts, LLVMStructGetTypeAtIndex(type, k)))
            return false;
    return true;
}

static void count_in_bytes(LLVMValueRef address) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(address);
    ir_replace(address, ir_advance(builder, LLVMGetOperand(address, 0), ir_byte_offset(builder, address)));
}

static void retarget_instruction(struct layouts layouts, LLVMValueRef instruction) {
    if (ir_is(instruction, LLVMGetElementPtr) &&
        !is_laid_out_alike(layouts, LLVMGetGEPSourceElementType(instruction))) {
        count_in_bytes(instruction);
    } else if (g_str_has_prefix(ir_callee_name(instruction), "llvm.fmuladd.")) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
        LLVMValueRef parts[] = {LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                                LLVMGetOperand(instruction, 2)};
        ir_replace(instruction, ir_call_intrinsic(builder, "llvm.fma", IR_TYPES(LLVMTypeOf(instruction)), parts, 3));
    } else if (g_str_has_prefix(ir_callee_name(instruction), "llvm.prefetch.")) {
        LLVMInstructionEraseFromParent(instruction);
    }
}

void retarget_module(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    LLVMTargetDataRef host = LLVMGetModuleDataLayout(module);
    struct layouts layouts = {host, machine ? LLVMCreateTargetDataLayout(machine) : host};
    ir_foreach_function(function, module)
        ir_foreach_in_function(instruction, function) retarget_instruction(layouts, instruction);
    ir_foreach_global(global, module) {
        LLVMSetSection(global, "");
        if (is_laid_out_alike(layouts, LLVMGlobalGetValueType(global))) continue;
        struct declaration declared = ir_global_declaration(global);
        error_at(declared.place,
                 "a GPU kernel cannot use the constant '%s', which has a _BitInt member of over 128 bits",
                 declared.name);
        remedy("remove its 'const', or build without GPU targets: --hd-targets=cpu");
    }
    // With debug information, the driver would not optimise.
    LLVMStripModuleDebugInfo(module);
    if (!machine) return;
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, layouts.gpu);
    LLVMDisposeMessage(triple);
    LLVMDisposeTargetData(layouts.gpu);
}
