#include "link/unit.h"

#include "ir/edit.h"
#include "kernel/deferral.h"
#include "kernel/symbols.h"

const char *launcher_name(const char *id, unsigned number) {
    g_autofree char *name = g_strdup_printf(LAUNCHER_PREFIX "%u", number);
    return qualified_name(name, id);
}

bool has_local_linkage(LLVMValueRef global) {
    return LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

GPtrArray *globals_of_module(LLVMModuleRef module) {
    GPtrArray *globals = list_new();
    ir_foreach_function(function, module) list_add(globals, function);
    ir_foreach_global(variable, module) list_add(globals, variable);
    IR_FOREACH(LLVMValueRef, alias, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias) list_add(globals, alias);
    IR_FOREACH(LLVMValueRef, ifunc, LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc) list_add(globals, ifunc);
    return globals;
}

static bool is_only_loaded(LLVMValueRef address) {
    ir_foreach_user(user, address) {
        bool is_offset = ir_base_pointer(user) != user && LLVMGetOperand(user, 0) == address;
        if (is_offset ? !is_only_loaded(user) : !ir_is(user, LLVMLoad) || LLVMGetVolatile(user)) return false;
    }
    return true;
}

// As a constant, one that holds addresses would come to point at the device's copies.
bool is_frozen(LLVMValueRef variable) {
    const char *section = LLVMGetSection(variable);
    if (!has_local_linkage(variable) || LLVMIsThreadLocal(variable) || (section && *section) ||
        !is_only_loaded(variable))
        return false;
    g_autoptr(GPtrArray) reached = globals_behind(variable);
    return reached->len == 1;
}
