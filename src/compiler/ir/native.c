#include "ir/native.h"

#include "diagnostics.h"

static LLVMTargetRef find_target(LLVMModuleRef module) {
    if (g_str_has_prefix(LLVMGetTarget(module), "x86_64-")) {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        LLVMInitializeX86AsmPrinter();
    } else if (has_match("^(aarch64|arm64)-", LLVMGetTarget(module))) {
        LLVMInitializeAArch64TargetInfo();
        LLVMInitializeAArch64Target();
        LLVMInitializeAArch64TargetMC();
        LLVMInitializeAArch64AsmPrinter();
    } else {
        return NULL;
    }
    LLVMTargetRef target = NULL;
    return LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, NULL) ? NULL : target;
}

bool ir_is_native(LLVMModuleRef module) {
    return find_target(module) && LLVMPointerSize(LLVMGetModuleDataLayout(module)) == sizeof(void *);
}

LLVMTargetMachineRef ir_native_machine(LLVMModuleRef module) {
    return LLVMCreateTargetMachine(find_target(module), LLVMGetTarget(module), "", "", LLVMCodeGenLevelDefault,
                                   LLVMRelocPIC, LLVMCodeModelDefault);
}

bool ir_emit(LLVMModuleRef module, const char *path, LLVMCodeGenFileType type) {
    LLVMTargetMachineRef machine = ir_native_machine(module);
    char *message = NULL;
    bool failed = LLVMTargetMachineEmitToFile(machine, module, path, type, &message);
    if (failed) error_at(NOWHERE, "cannot write '%s': %s", path, message);
    LLVMDisposeMessage(message);
    LLVMDisposeTargetMachine(machine);
    return !failed;
}
