// Writes a program as C that checks its own results against the model's.
#pragma once

#include "tree.h"

char *print_program(struct program *program);

// The rest is for the printer's own files.

typedef struct printer {
    GString *text;
    const struct kernel *kernel;
    const struct function *function;
    int depth;
} Printer;

extern const char *const type_names[TYPE_COUNT];

// As printf with only %s, %d (an int), %l (an int64_t), %t (a type) and %e (an expression). A newline indents.
void print(Printer *printer, const char *format, ...);
void print_statement(Printer *printer, const Node *node);
