#include "diagnostics.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned errors;

static G_GNUC_PRINTF(3, 0) void print(struct place place, const char *label, const char *format, va_list arguments) {
    g_autofree char *whole = g_strdup_vprintf(format, arguments);
    // At the link, the name of a static ends in the ID of its file.
    g_autoptr(GRegex) qualifier = g_regex_new("\\.hd\\.[0-9a-f]+(?=')", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(qualifier, whole, -1, 0, "", 0, NULL);
    if (!place.file) fprintf(stderr, "%s%s: %s\n", g_str_equal(label, "note") ? "" : "hdcc: ", label, text);
    else if (!place.column) fprintf(stderr, "%s:%u: %s: %s\n", place.file, place.line, label, text);
    else fprintf(stderr, "%s:%u:%u: %s: %s\n", place.file, place.line, place.column, label, text);
}

#define PRINT(place, label)                                                                                            \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        print(place, label, format, arguments);                                                                        \
        va_end(arguments);                                                                                             \
    } while (0)

void error_at(struct place place, const char *format, ...) {
    errors++;
    PRINT(place, "error");
}

void note_at(struct place place, const char *format, ...) {
    if (place.file) PRINT(place, "note");
}

void remedy(const char *format, ...) { PRINT(NOWHERE, "note"); }

bool warning_at(enum warning_mode mode, struct place place, const char *format, ...) {
    if (mode == WARNINGS_HIDDEN) return false;
    errors += mode == WARNINGS_ARE_ERRORS;
    PRINT(place, mode == WARNINGS_ARE_ERRORS ? "error" : "warning");
    return true;
}

void remark_at(struct place place, const char *format, ...) { PRINT(place, "remark"); }

unsigned error_count(void) { return errors; }

void forget_errors(void) { errors = 0; }

void internal_error(const char *format, ...) {
    PRINT(NOWHERE, "internal error");
    remedy("this is a fault in hdcc; please report it, with the source file and the command");
    exit(EXIT_FAILURE);
}
