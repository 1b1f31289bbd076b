// Writes a program as C, and what it must print.
#pragma once

#include "tree.h"

// Runs the model, so call it for each warp size before print_program.
char *expected_output(struct program *program, unsigned warp_size);
char *print_program(const struct program *program);

// The rest is for the printer's own files.

typedef struct printer {
    GString *text;
    const struct kernel *kernel;
    const struct function *function;
    int depth;
} Printer;

extern const char *const type_names[TYPE_COUNT], *const field_names[FIELDS];

// As printf with only %s, %d (an int), %l (an int64_t), %t (a type) and %e (an expression). A newline indents.
void print(Printer *printer, const char *format, ...);
void print_statement(Printer *printer, const Node *node);
