#include "link/redirections.h"

#include "ir/build.h"
#include "kernel/descriptors.h"

static bool is_external_function(LLVMValueRef global) {
    return LLVMGetTypeKind(LLVMGlobalGetValueType(global)) == LLVMFunctionTypeKind && !has_local_linkage(global) &&
           LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage;
}

static GPtrArray *reached_functions(const struct gathering *gathering) {
    GPtrArray *functions = list_new();
    each(struct loaded_unit *, loaded, gathering->units) {
        g_autoptr(GPtrArray) globals = globals_of_module(loaded->module);
        each(LLVMValueRef, global, globals)
            if (set_has(gathering->reached, global) && is_external_function(global)) list_add(functions, global);
    }
    return functions;
}

static void warn_of_renaming(const char *command, GPtrArray *functions) {
    g_autoptr(GHashTable) names = map_new();
    each(LLVMValueRef, function, functions) set_add(names, g_intern_string(ir_name(function)));
    g_autoptr(GRegex) flag = g_regex_new(",--?(wrap|defsym)(?:=|,-Wl,|,)([^,= ]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(flag, command, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *option = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
        if (!set_has(names, g_intern_string(name))) continue;
        warning_at(WARNINGS_SHOWN, NOWHERE, "--%s does not apply to kernels, which get '%s' as it is defined", option,
                   name);
        remedy("to replace it on both sides, make it weak and link another definition");
    }
}

// Nothing in the output shows whether the linker passed over a definition that is not weak.
static void warn_of_rivals(const char *command, GPtrArray *functions) {
    if (!has_match(",(-z(,-Wl,|,)?muldefs|--?allow-multiple-definition)(,|$)", command)) return;
    each(LLVMValueRef, function, functions) {
        if (LLVMGetLinkage(function) != LLVMExternalLinkage) continue;
        warning_at(WARNINGS_SHOWN, NOWHERE,
                   "this link allows several definitions of a function, such as '%s', and kernels get the first that "
                   "hdcc compiled, even if host code gets another compiler's",
                   ir_name(function));
        remedy("to replace one on both sides, make it weak, and link without -z muldefs");
        return;
    }
}

void warn_of_redirections(const struct gathering *gathering, GPtrArray *words) {
    g_autoptr(GString) command = g_string_new(NULL);
    each(const char *, word, words)
        if (!g_str_equal(word, "-Xlinker")) g_string_append_printf(command, ",%s", word);
    g_autoptr(GPtrArray) functions = reached_functions(gathering);
    warn_of_renaming(command->str, functions);
    warn_of_rivals(command->str, functions);
}

GPtrArray *interposable_functions(const struct gathering *gathering) {
    g_autoptr(GPtrArray) functions = reached_functions(gathering);
    GPtrArray *names = list_new();
    each(LLVMValueRef, function, functions)
        if (LLVMGetVisibility(function) == LLVMDefaultVisibility) list_add(names, g_intern_string(ir_name(function)));
    return names;
}

void watch_for_interposition(LLVMModuleRef host, GPtrArray *names) {
    if (!names->len) return;
    g_autoptr(GPtrArray) words = list_new();
    each(const char *, name, names) list_add(words, ir_declare(host, name, ir_void(), NULL, 0));
    list_add(words, NULL);
    call_from_list(host, "llvm.global_ctors", "hd_impl_check_interposition",
                   ir_record(host, "hd.interposable", (LLVMValueRef *)words->pdata, words->len));
}
