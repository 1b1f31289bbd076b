#include "link/redirections.h"

static bool is_reached_function(const struct gathering *gathering, const char *name) {
    each(struct loaded_unit *, loaded, gathering->units)
        if (set_has(gathering->reached, LLVMGetNamedFunction(loaded->module, name))) return true;
    return false;
}

void warn_of_redirections(const struct gathering *gathering, GPtrArray *words) {
    g_autoptr(GString) command = g_string_new(NULL);
    each(const char *, word, words)
        if (!g_str_equal(word, "-Xlinker")) g_string_append_printf(command, ",%s", word);
    g_autoptr(GRegex) flag = g_regex_new(",--?(wrap|defsym)(?:=|,-Wl,|,)([^,= ]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(flag, command->str, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *option = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
        if (!is_reached_function(gathering, name)) continue;
        warning_at(WARNINGS_SHOWN, NOWHERE, "--%s does not apply to kernels, which get '%s' as it is defined", option,
                   name);
        remedy("to replace it on both sides, make it weak and link another definition");
    }
}
