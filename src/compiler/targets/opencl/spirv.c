#include "targets/opencl/spirv.h"

#include "abi/opencl.h"
#include "diagnostics.h"
#include "ir/build.h"
#include "ir/passes.h"

static void attach(LLVMValueRef function, const char *kind, LLVMValueRef *numbers, unsigned count) {
    LLVMMetadataRef members[3];
    for (unsigned k = 0; k < count; k++) members[k] = LLVMValueAsMetadata(numbers[k]);
    LLVMGlobalSetMetadata(function, ir_metadata_kind(kind), LLVMMDNodeInContext2(ir_context(), members, count));
}

void require_sizes(LLVMValueRef entry, unsigned threads, bool has_warps) {
    if (threads) attach(entry, "reqd_work_group_size", IR_VALUES(ir_i32(threads), ir_i32(1), ir_i32(1)));
    if (has_warps) attach(entry, "intel_reqd_sub_group_size", IR_VALUES(ir_i32(HD_OPENCL_LANES)));
}

// A machine keeps the types and constants of the module that it has compiled, so each gets its own. With optimisation,
// the back end would make again what has just been taken apart.
GBytes *emit_spirv(LLVMModuleRef module) {
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("spirv64"), SPIRV_TRIPLE, "", "", LLVMCodeGenLevelNone,
                                LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, SPIRV_TRIPLE);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMMemoryBufferRef buffer;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &buffer))
        internal_error("%s", message);
    GBytes *spirv = g_bytes_new(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposeTargetMachine(machine);
    return spirv;
}
