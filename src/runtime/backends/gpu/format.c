#include "format.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

// The texts of a record that have not been used yet.
struct texts {
    const char *next, *end;
};

static const char *take_text(struct texts *texts) {
    const char *text = texts->next, *last = memchr(text, 0, (size_t)(texts->end - text));
    if (!last) return NULL;
    texts->next = last + 1;
    return text;
}

// The conversion with `*` for its width and precision, and `length` for its own.
struct specification {
    char text[16];
};

static struct specification respell(const struct hd_conversion *conversion, const char *length) {
    struct specification result = {"%"};
    size_t used = 1;
    for (const char *flag = conversion->flags; flag < conversion->flags_end; flag++)
        if (!strchr(result.text, *flag)) result.text[used++] = *flag;
    (void)snprintf(result.text + used, sizeof result.text - used, "*.*%s%c", length, *conversion->letter);
    return result;
}

// Cuts the value to the type that the conversion names, and widens it again.
static uint64_t as_named_type(const struct hd_conversion *conversion, uint64_t value) {
    size_t letters = (size_t)(conversion->letter - conversion->length);
    int bits = !letters ? 32 : *conversion->length != 'h' ? 64 : letters == 1 ? 16 : 8;
    value <<= 64 - bits;
    bool is_signed = *conversion->letter == 'd' || *conversion->letter == 'i';
    return is_signed ? (uint64_t)((int64_t)value >> (64 - bits)) : value >> (64 - bits);
}

static void print_conversion(FILE *output, const struct hd_conversion *conversion, const uint64_t *values,
                             const char *text) {
    char letter = *conversion->letter;
    if (letter == '%') {
        (void)fputc('%', output);
        return;
    }
    bool has_width = conversion->width.argument || conversion->width.number >= 0;
    int width = has_width ? (int)hd_print_amount_of(conversion->width, values) : 0;
    int precision = (int)hd_print_amount_of(conversion->precision, values);
    uint64_t value = values[conversion->argument - 1];
    double number;
    memcpy(&number, &value, sizeof number);
    // As glibc prints a null string.
    if (!text) text = precision < 0 || precision >= (int)strlen("(null)") ? "(null)" : "";

#define PRINT(length, argument) (void)fprintf(output, respell(conversion, length).text, width, precision, argument)
    if (hd_print_is_integer(letter)) PRINT("ll", (unsigned long long)as_named_type(conversion, value));
    else if (hd_print_is_floating(letter)) PRINT("", number);
    else if (letter == 's') PRINT("", text);
    else if (letter == 'p') PRINT("", (void *)value);
    else if (*conversion->length == 'l') PRINT("l", (wint_t)value);
    else PRINT("", (int)value);
#undef PRINT
}

static bool check_conversion(const struct hd_conversion *conversion, const char *start, const char *format,
                             uint64_t count, struct problem *problem) {
    const char *flaw = NULL;
    if (!*conversion->letter) flaw = "is not finished";
    else if (!hd_print_is_known(conversion)) flaw = "cannot be used in a kernel";
    else if (!hd_print_has_arguments(conversion, count)) flaw = "has no argument";
    else if (conversion->width.number > INT_MAX || conversion->precision.number > INT_MAX) flaw = "is too wide";
    if (!flaw) return true;
    int length = conversion->end - start < 100 ? (int)(conversion->end - start) : 100;
    int first_line = (int)strcspn(format, "\n");
    return fail(problem, HD_ERROR_KERNEL, "printf: %.*s %s, in the format \"%.*s\"", length, start, flaw,
                first_line < 200 ? first_line : 200, format);
}

// Without `output`, only checks.
static bool walk_record(FILE *output, const struct hd_print_record *record, struct problem *problem) {
    struct texts texts = {(const char *)(record->values + record->count), (const char *)record + record->bytes};
    const char *format = take_text(&texts);
    if (!format) return refuse_damaged_record(problem);
    uint64_t taken = 0;
    for (const char *at = format;;) {
        size_t plain = strcspn(at, "%");
        if (output) (void)fwrite(at, 1, plain, output);
        at += plain;
        if (!*at) return true;
        struct hd_conversion conversion = hd_read_conversion(at, &taken);
        if (!check_conversion(&conversion, at, format, record->count, problem)) return false;
        const char *text = NULL;
        if (hd_print_has_text(&conversion, record->values) && !(text = take_text(&texts)))
            return refuse_damaged_record(problem);
        if (output) print_conversion(output, &conversion, record->values, text);
        at = conversion.end;
    }
}

bool print_record(FILE *output, const struct hd_print_record *record, struct problem *problem) {
    if (record->bytes < sizeof *record || record->count > (record->bytes - sizeof *record) / sizeof *record->values)
        return refuse_damaged_record(problem);
    if (!walk_record(NULL, record, problem)) return false;
    flockfile(output);
    walk_record(output, record, problem);
    funlockfile(output);
    return true;
}

bool refuse_damaged_record(struct problem *problem) {
    return fail(problem, HD_ERROR_KERNEL,
                "printf output was lost: a kernel wrote over it, or changed a string while it was being printed");
}
