#include "settings.h"

#include <stdlib.h>
#include <string.h>

// Not isspace and tolower, which follow the locale: in Turkish, "HIP" would not become "hip".
static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static char lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

const char *trim(const char *text, size_t *length) {
    while (is_space(*text)) text++;
    *length = strlen(text);
    while (*length && is_space(text[*length - 1])) --*length;
    return text;
}

struct word make_word(const char *text) {
    size_t length;
    text = trim(text, &length);
    struct word word = {{0}};
    for (size_t k = 0; k < length && k < sizeof word.text; k++) word.text[k] = lower(text[k]);
    if (length >= sizeof word.text) memcpy(word.text + sizeof word.text - sizeof "...", "...", sizeof "...");
    return word;
}

struct word read_setting(const char *variable) {
    const char *value = getenv(variable);
    return make_word(value ? value : "");
}

bool parse_count(const char *text, int limit, int *count) {
    long value = 0;
    do {
        if (*text < '0' || *text > '9') return false;
        value = value * 10 + (*text - '0');
        if (value > limit) return false;
    } while (*++text);
    *count = (int)value;
    return true;
}
