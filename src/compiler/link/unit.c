#include "link/unit.h"

#include "ir/edit.h"
#include "kernel/deferral.h"
#include "kernel/symbols.h"

const char *unit_id(const struct unit_header *header, const char *bitcode) {
    uint64_t settings[] = {header->warp_size, header->widest_cpu_isa, header->debug};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(digest, (const guchar *)bitcode, (gssize)header->bitcode_bytes);
    g_checksum_update(digest, (const guchar *)settings, sizeof settings);
    g_autofree char *id = g_strndup(g_checksum_get_string(digest), UNIT_ID_DIGITS);
    return g_intern_string(id);
}

const char *launcher_name(const char *id, unsigned number) {
    g_autofree char *name = g_strdup_printf(LAUNCHER_PREFIX "%u", number);
    return qualified_name(name, id);
}

static void append_field(GString *text, const char *name, uint64_t offset, uint64_t bytes) {
    g_string_append_printf(text, " %s@%" G_GUINT64_FORMAT "+%" G_GUINT64_FORMAT, name, offset, bytes);
}

const char *launcher_terms(const struct kernel *kernel) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "line %u, %u loops, locals", kernel->place.line, kernel->dimensions);
    uint64_t record_bytes;
    g_autoptr(GPtrArray) locals = offered_locals(kernel, &record_bytes);
    each(struct offered_local *, local, locals)
        append_field(text, ir_name(local->host), local->offset, local->is_by_address ? sizeof(void *) : local->bytes);
    g_string_append(text, ", result");
    each(struct reduction *, reduction, kernel->reductions)
        append_field(text, "", reduction->variable->offset, reduction->variable->bytes);
    append_field(text, "all", 0, kernel->result_bytes);
    return g_intern_string(text->str);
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
