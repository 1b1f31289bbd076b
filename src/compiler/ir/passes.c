#include "ir/passes.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "diagnostics.h"

static LLVMPassBuilderOptionsRef new_options(void) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, false);
    return options;
}

static void finish(LLVMErrorRef error, LLVMPassBuilderOptionsRef options) {
    LLVMDisposePassBuilderOptions(options);
    if (error) internal_error("%s", LLVMGetErrorMessage(error));
}

void ir_run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = new_options();
    finish(LLVMRunPasses(module, pipeline, machine, options), options);
}

void ir_run_function_passes(LLVMValueRef function, const char *pipeline, LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = new_options();
    finish(LLVMRunPassesOnFunction(function, pipeline, machine, options), options);
}

LLVMModuleRef ir_read(const char *path) {
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) ||
        LLVMParseIRInContext2(ir_context(), buffer, &module, &message))
        error_at(NOWHERE, "cannot read '%s': %s", path, message);
    if (buffer) LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposeMessage(message);
    return module;
}

void ir_relax_module_flags(LLVMModuleRef module) {
    enum { ERROR_IF_DIFFERENT = 1, WARNING_IF_DIFFERENT = 2 };
    g_autoptr(GPtrArray) flags = ir_named_metadata(module, "llvm.module.flags");
    each(LLVMValueRef, flag, flags) {
        if (LLVMGetOperand(flag, 0) != ir_i32(ERROR_IF_DIFFERENT)) continue;
        unsigned length;
        const char *key = LLVMGetMDString(LLVMGetOperand(flag, 1), &length);
        g_autofree char *renamed = g_strdup_printf("ignored.%.*s", (int)length, key);
        LLVMReplaceMDNodeOperandWith(flag, 0, LLVMValueAsMetadata(ir_i32(WARNING_IF_DIFFERENT)));
        LLVMReplaceMDNodeOperandWith(flag, 1, LLVMMDStringInContext2(ir_context(), renamed, strlen(renamed)));
    }
}

bool ir_link_library(LLVMModuleRef module, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_at(NOWHERE, "cannot compile kernels for %s without the device library '%s'", LLVMGetTarget(module), path);
        remedy(
            "build Heddle's libraries for that architecture ('make aarch64'), or name their folder with --hd-runtime");
        return false;
    }
    LLVMModuleRef library = ir_read(path);
    if (!library) return false;
    ir_relax_module_flags(library);
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    // A program's own definition of a name comes first.
    ir_foreach_function(function, library)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
    if (!LLVMLinkModules2(module, library)) return true;
    error_at(NOWHERE, "cannot link the device library '%s'", path);
    return false;
}

void ir_save(LLVMModuleRef module, const char *stem, const char *stage) {
    if (!stem) return;
    g_autofree char *path = g_strdup_printf("%s.%s.ll", stem, stage);
    char *message = NULL;
    if (LLVMPrintModuleToFile(module, path, &message)) error_at(NOWHERE, "cannot write '%s': %s", path, message);
    LLVMDisposeMessage(message);
}

void ir_verify(LLVMModuleRef module, const char *stage) {
    char *message = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        internal_error("malformed IR after %s:\n%.2000s", stage, message);
    LLVMDisposeMessage(message);
}
