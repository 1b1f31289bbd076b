#include "targets/cuda/ptx.h"

#include "diagnostics.h"
#include "targets/cuda/narrow_stores.h"

// C allows names that PTX does not, and PTX reserves some that C allows.
static void rename_constants(LLVMModuleRef module) {
    unsigned count = 0;
    ir_foreach_global(global, module) {
        g_autofree char *name = g_strdup_printf("hd_data%u", count++);
        ir_rename(global, name);
    }
}

char *emit_ptx(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    rename_constants(module);
    LLVMMemoryBufferRef buffer;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &buffer))
        internal_error("%s", message);
    g_autofree char *text = g_strndup(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return narrow_before_stores(text);
}
