#include "link/dead_statics.h"

#include "kernel/symbols.h"

// The optimiser may give a function the name of another alias, and it could then not be found again.
static bool has_one_alias(LLVMValueRef function) {
    unsigned count = 0;
    ir_foreach_user(user, function) count += LLVMIsAGlobalAlias(user) != NULL;
    return count == 1;
}

struct detached {
    LLVMValueRef alias;
    const char *function;
};

GPtrArray *detach_function_aliases(LLVMModuleRef module) {
    GPtrArray *detached = g_ptr_array_new_with_free_func(g_free);
    IR_FOREACH(LLVMValueRef, alias, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias) {
        LLVMValueRef function = LLVMIsAFunction(LLVMAliasGetAliasee(alias));
        if (!function || LLVMGetLinkage(function) != LLVMInternalLinkage || !is_qualified(ir_name(alias)) ||
            !has_one_alias(function))
            continue;
        LLVMValueRef byte = LLVMAddGlobal(module, ir_int(8), "hd.dropped");
        LLVMSetInitializer(byte, LLVMConstNull(ir_int(8)));
        LLVMSetLinkage(byte, LLVMPrivateLinkage);
        LLVMAliasSetAliasee(alias, byte);
        struct detached entry = {alias, g_intern_string(ir_name(function))};
        list_add(detached, g_memdup2(&entry, sizeof entry));
    }
    return detached;
}

void attach_function_aliases(LLVMModuleRef module, GPtrArray *detached) {
    each(struct detached *, entry, detached) {
        LLVMValueRef function = LLVMGetNamedFunction(module, entry->function), byte = LLVMAliasGetAliasee(entry->alias);
        if (!function || LLVMIsDeclaration(function)) continue;
        LLVMAliasSetAliasee(entry->alias, function);
        LLVMDeleteGlobal(byte);
    }
    g_ptr_array_unref(detached);
}
