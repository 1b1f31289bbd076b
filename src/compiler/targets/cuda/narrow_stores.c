#include "targets/cuda/narrow_stores.h"

#include <glib.h>
#include <stdlib.h>

// By LLVM's names; 0 for a constant.
static int register_bits(const char *value) {
    if (g_str_has_prefix(value, "%rd")) return 64;
    if (g_str_has_prefix(value, "%rs")) return 16;
    return g_str_has_prefix(value, "%r") ? 32 : 0;
}

static gboolean rewrite_store(const GMatchInfo *match, GString *text, void *unused) {
    (void)unused;
    g_autofree char *head = g_match_info_fetch(match, 1), *width = g_match_info_fetch(match, 2);
    g_autofree char *list = g_match_info_fetch(match, 3), *tail = g_match_info_fetch(match, 4);
    g_auto(GStrv) values = g_strsplit(list, ", ", -1);
    g_autoptr(GString) steps = g_string_new(NULL);
    int stored = (int)strtol(width, NULL, 10), held = MAX(stored, 16);
    for (int k = 0; values[k]; k++) {
        int bits = register_bits(values[k]);
        if (bits <= stored) continue;
        g_string_append_printf(steps, ".reg .b%d low%d; ", held, k);
        if (bits == held) g_string_append_printf(steps, "and.b16 low%d, %s, 255; ", k, values[k]);
        else g_string_append_printf(steps, "cvt.u%d.u%d low%d, %s; ", held, bits, k, values[k]);
        g_free(values[k]);
        values[k] = g_strdup_printf("low%d", k);
    }
    g_autofree char *narrowed = g_strjoinv(", ", values);
    if (steps->len) g_string_append_printf(text, "\t{ %s%s%s%s }", steps->str, head, narrowed, tail);
    else g_string_append_printf(text, "\t%s%s%s", head, narrowed, tail);
    return FALSE;
}

char *narrow_before_stores(const char *ptx) {
    g_autoptr(GRegex) store =
        g_regex_new("(?m)^\\t(st\\.\\S*b(8|16|32)\\s+\\[[^]\\n]*\\], \\{?)([^};\\n]*)(\\}?;)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(store, ptx, -1, 0, 0, rewrite_store, NULL, NULL);
}
