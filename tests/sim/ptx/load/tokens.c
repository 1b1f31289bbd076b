#include "tokens.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool in_word(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$'; }

static const char *end_of_token(const char *text) {
    const char *end = text + 1;
    if (*text == '"') {
        while (*end && *end != '"' && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
        return end + (*end == '"');
    }
    if (g_ascii_isdigit(*text)) {
        bool decimal = *text != '0' || !g_ascii_isalpha(*end);
        while (in_word(*end) || *end == '.' || (decimal && (*end == '-' || *end == '+') && (end[-1] | 32) == 'e'))
            end++;
    } else if (in_word(*text) || *text == '%' || *text == '.') {
        while (in_word(*end) || (end[0] == ':' && end[1] == ':')) end += *end == ':' ? 2 : 1;
    }
    return end;
}

void split_into_tokens(struct reader *reader, const char *text) {
    size_t length = strlen(text);
    char *copy = reader->texts = g_malloc(2 * length + 1);
    reader->tokens = g_array_sized_new(false, false, sizeof(struct token), length / 4);
    struct token token = {"", 1};
    // One before the first, for reject to blame.
    g_array_append_val(reader->tokens, token);
    while (*text) {
        const char *end;
        if (g_ascii_isspace(*text)) {
            token.line += *text++ == '\n';
        } else if (text[0] == '/' && text[1] == '/') {
            text += strcspn(text, "\n");
        } else if (text[0] == '/' && text[1] == '*' && (end = strstr(text + 2, "*/"))) {
            while (text < end + 2) token.line += *text++ == '\n';
        } else {
            token.text = copy;
            for (end = end_of_token(text); text < end;) *copy++ = *text++;
            *copy++ = 0;
            g_array_append_val(reader->tokens, token);
        }
    }
    token.text = "";
    g_array_append_val(reader->tokens, token);
    reader->at = &g_array_index(reader->tokens, struct token, 1);
}

void reject(struct reader *reader, const char *format, ...) {
    int length = snprintf(reader->log, PTX_MESSAGE_BYTES, "PTX line %u: ", reader->at[-1].line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->log + length, PTX_MESSAGE_BYTES - length, format, arguments);
    va_end(arguments);
    if (reader->status == PTX_LOADED) reader->status = PTX_INVALID;
    longjmp(reader->on_failure, 1);
}

const char *read_token(struct reader *reader) {
    if (!*reader->at->text) reject(reader, "the text ends too soon");
    return reader->at++->text;
}

const char *read_name(struct reader *reader) {
    const char *text = read_token(reader);
    if (!(in_word(*text) || *text == '%') || g_ascii_isdigit(*text)) reject(reader, "expected a name, not '%s'", text);
    return text;
}

void expect(struct reader *reader, const char *text) {
    const char *found = read_token(reader);
    if (!same(found, text)) reject(reader, "expected '%s', not '%s'", text, found);
}

void skip_line(struct reader *reader) {
    while (*reader->at->text && reader->at->line == reader->at[-1].line) reader->at++;
}

void skip_braces(struct reader *reader) {
    expect(reader, "{");
    for (unsigned depth = 1; depth;) {
        char first = *read_token(reader);
        depth += (first == '{') - (first == '}');
    }
}

static uint64_t parse_integer(struct reader *reader, const char *digits, int base) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(digits, &end, base);
    if (!g_ascii_isxdigit(*digits) || errno || end == digits || (*end && !same(end, "U")))
        reject(reader, "expected a number, not '%s'", reader->at[-1].text);
    return value;
}

uint64_t read_literal(struct reader *reader, enum type type) {
    bool negative = skip_if(reader, "-");
    const char *text = read_token(reader);
    char base = *text == '0' ? g_ascii_tolower(text[1]) : 0;
    double value;
    if (base == 'f' && strlen(text) == 10) {
        uint64_t bits = parse_integer(reader, text + 2, 16);
        if (!negative && (type == F32 || type == B32)) return bits;
        value = as_f32(bits);
    } else if (base == 'd' && strlen(text) == 18) {
        value = as_f64(parse_integer(reader, text + 2, 16));
    } else if (base != 'x' && g_ascii_isdigit(*text) && strpbrk(text, ".eE")) {
        char *end;
        value = g_ascii_strtod(text, &end);
        if (*end) reject(reader, "expected a number, not '%s'", text);
    } else {
        uint64_t integer = base == 'b' ? parse_integer(reader, text + 2, 2) : parse_integer(reader, text, 0);
        if (type == PRED) return integer != 0;
        if (!is_integer(type)) reject(reader, "the integer %s stands for a floating-point number", text);
        return negative ? -integer : integer;
    }
    if (negative) value = -value;
    if (type == F32 || type == B32) return f32_bits((float)value);
    if (type == F64 || type == B64) return f64_bits(value);
    reject(reader, "the floating-point number %s does not suit this type", text);
}

int64_t read_offset(struct reader *reader) {
    return skip_if(reader, "+") || looking_at(reader, "-") ? read_literal(reader, S64) : 0;
}

int position_in(const char *list, const char *word) {
    for (int position = 0;; position++) {
        const char *rest = word;
        while (*rest && *rest == *list) rest++, list++;
        if (!*rest && (*list == ' ' || !*list)) return position;
        while (*list != ' ')
            if (!*list++) return -1;
        list++;
    }
}

enum type type_named(const char *text) {
    static const char *const names[NO_TYPE] = {"b8",  "b16", "b32", "b64", "u8",  "u16", "u32",   "u64", "s8",
                                               "s16", "s32", "s64", "f16", "f32", "f64", "f16x2", "pred"};
    for (enum type type = 0; *text == '.' && type < NO_TYPE; type++)
        if (same(names[type], text + 1)) return type;
    return NO_TYPE;
}
