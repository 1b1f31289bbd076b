#include "driver/response_files.h"

#include "diagnostics.h"
#include "ir/containers.h"

enum { DEPTH_LIMIT = 100 };

#define SPACES " \t\r\n"

// A backslash protects the next character, between either kind of quotes too.
static char *read_word(const char **text) {
    GString *word = g_string_new(NULL);
    const char *at = *text;
    for (char quote = 0; *at && (quote || !strchr(SPACES, *at)); at++) {
        if (*at == '\\' && at[1]) g_string_append_c(word, *++at);
        else if (*at == quote) quote = 0;
        else if (!quote && strchr("\"'", *at)) quote = *at;
        else g_string_append_c(word, *at);
    }
    *text = at;
    return g_string_free(word, false);
}

static char *decode(const char *bytes, gsize length) {
    if (g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF"))
        return g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, NULL, NULL);
    return g_strdup(bytes + (g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0));
}

static bool expand(GPtrArray *words, const char *word, unsigned depth) {
    g_autofree char *bytes = NULL;
    gsize length;
    if (word[0] != '@' || !g_file_get_contents(word + 1, &bytes, &length, NULL)) {
        list_add(words, word);
        return true;
    }
    g_autofree char *text = decode(bytes, length);
    if (!text || depth == DEPTH_LIMIT) {
        error_at(NOWHERE, "cannot read the response file '%s': %s", word + 1,
                 text ? "it includes itself, or is nested 100 deep" : "it is not valid UTF-16");
        return false;
    }
    for (const char *at = text; *(at += strspn(at, SPACES));) {
        char *inner = read_word(&at);
        if (!expand(words, inner, depth + 1)) return false;
    }
    return true;
}

bool add_expanded(GPtrArray *words, const char *word) { return expand(words, word, 0); }

char *quote_words(char *const *words) {
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        g_string_append_c(text, '"');
        for (const char *at = *words; *at; at++) {
            if (strchr("\"\\", *at)) g_string_append_c(text, '\\');
            g_string_append_c(text, *at);
        }
        g_string_append(text, "\"\n");
    }
    return g_string_free(text, false);
}
