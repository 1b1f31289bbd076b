#include "targets/gpu/libc.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

#include "diagnostics.h"
#include "targets/gpu/maths_calls.h"

static bool is_missing(LLVMValueRef function) {
    return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function);
}

// A function's body is read only when the linker asks for it.
static LLVMModuleRef read_lazily(const char *path) {
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef library = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) ||
        LLVMGetBitcodeModuleInContext(ir_context(), buffer, &library, &message))
        error_at(NOWHERE, "cannot read '%s': %s", path, message);
    LLVMDisposeMessage(message);
    return library;
}

// A program may have a constant called y1, or its own exp.
static void free_name(LLVMModuleRef module, const char *name) {
    LLVMValueRef own = LLVMGetNamedFunction(module, name);
    if (!own || LLVMIsDeclaration(own)) own = LLVMGetNamedGlobal(module, name);
    if (!own) return;
    g_autofree char *other = g_strconcat(name, "_of_program", NULL);
    ir_rename(own, other);
}

bool link_gpu_libc(LLVMModuleRef module, const char *library_path) {
    g_autoptr(GPtrArray) to_lower = list_new();
    bool lacks_function = false;
    ir_foreach_function(function, module) {
        lacks_function |= is_missing(function);
        ir_foreach_in_function(instruction, function)
            if (needs_maths_call(instruction)) list_add(to_lower, instruction);
    }
    if (!lacks_function && !to_lower->len) return true;

    LLVMModuleRef library = read_lazily(library_path);
    if (!library) return false;
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    ir_foreach_function(function, library) {
        if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) != LLVMExternalLinkage) continue;
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
        free_name(module, ir_name(function));
        list_add(names, g_strdup(ir_name(function)));
    }
    each(LLVMValueRef, instruction, to_lower) lower_to_maths_call(instruction);

    if (LLVMLinkModules2(module, library)) {
        error_at(NOWHERE, "cannot link the device library '%s'", library_path);
        return false;
    }
    each(const char *, name, names) {
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        if (function && !LLVMIsDeclaration(function)) LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    return true;
}
