// Messages in the form that editors and build tools read from a C compiler.
#pragma once

#include <glib.h>
#include <stdbool.h>

// A place in a source file. The strings are interned, so a place outlives the IR that it came from.
struct place {
    const char *file; // NULL for nowhere
    unsigned line, column;
};

#define NOWHERE ((struct place){0})

enum warning_mode { WARNINGS_SHOWN, WARNINGS_HIDDEN, WARNINGS_ARE_ERRORS };

void error_at(struct place place, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Does nothing if the place is nowhere.
void note_at(struct place place, const char *format, ...) G_GNUC_PRINTF(2, 3);
// The way out, which ends a message.
void remedy(const char *format, ...) G_GNUC_PRINTF(1, 2);
// Gives false if the mode hides it.
bool warning_at(enum warning_mode mode, struct place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
// A line of --hd-report.
void remark_at(struct place place, const char *format, ...) G_GNUC_PRINTF(2, 3);

unsigned error_count(void);
void forget_errors(void);

// For a fault in hdcc itself. Exits, so that the temporary files are removed.
G_GNUC_NORETURN void internal_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
