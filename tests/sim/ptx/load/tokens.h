// PTX text as a list of tokens, and the failure of a load.
#pragma once

#include "program.h"

#include <glib.h>
#include <setjmp.h>

// A name, a number, a string, a word with its leading dot, or a single character. The last one is empty.
struct token {
    const char *text;
    unsigned line;
};

struct reader {
    const struct token *at;
    GArray *tokens;
    char *texts;
    jmp_buf on_failure;
    enum ptx_load_status status;
    char *log;
};

// Integers come in three rows of four widths.
enum type { B8, B16, B32, B64, U8, U16, U32, U64, S8, S16, S32, S64, F16, F32, F64, F16X2, PRED, NO_TYPE };

static inline bool is_integer(enum type type) { return type <= S64; }
static inline bool is_signed(enum type type) { return type >= S8 && type <= S64; }

static inline unsigned bytes_of(enum type type) {
    return is_integer(type) ? 1u << type % 4 : type == PRED ? 0 : type == F16X2 ? 4 : 2u << (type - F16);
}

static inline unsigned bits_of(enum type type) { return 8 * bytes_of(type); }
static inline uint64_t sign_bit(enum type type) { return low_bits(bits_of(type)) / 2 + 1; }

void split_into_tokens(struct reader *reader, const char *text);

// Abandons the load, blaming the last token read.
__attribute__((noreturn, format(printf, 2, 3))) void reject(struct reader *reader, const char *format, ...);

static inline bool same(const char *a, const char *b) { return *a == *b && !strcmp(a, b); }
static inline bool looking_at(const struct reader *reader, const char *text) { return same(reader->at->text, text); }

static inline bool skip_if(struct reader *reader, const char *text) {
    return looking_at(reader, text) && (reader->at++, true);
}

static inline bool at_number(const struct reader *reader) {
    return g_ascii_isdigit(*reader->at->text) || looking_at(reader, "-");
}

const char *read_token(struct reader *reader);
const char *read_name(struct reader *reader);
void expect(struct reader *reader, const char *text);
void skip_line(struct reader *reader);
void skip_braces(struct reader *reader);

// The bits of a literal as a value of the type.
uint64_t read_literal(struct reader *reader, enum type type);
// "+ 4", "+ -4", "- 4" or nothing.
int64_t read_offset(struct reader *reader);

// The place of a word in a list with spaces between, or -1.
int position_in(const char *list, const char *word);
enum type type_named(const char *text);
