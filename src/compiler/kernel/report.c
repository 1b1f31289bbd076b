#include "kernel/report.h"

static void report_serial_loops(const struct statement *statement) {
    each(struct statement *, inner, statement->inner) {
        if (inner->kind == STATEMENT_FOR && !inner->is_of_algorithm)
            remark_at(inner->place, "this hd_for was not merged: each thread runs all of it");
        report_serial_loops(inner);
    }
}

void report_kernel(const struct kernel *kernel) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s kernel in '%s'", statement_keyword(kernel->statement), kernel->function);
    if (kernel->dimensions)
        g_string_append_printf(text, ", %u dimension%s", kernel->dimensions, kernel->dimensions == 1 ? "" : "s");
    g_string_append_printf(text, ", captures %" G_GUINT64_FORMAT " bytes", kernel->argument_bytes);
    const char *separator = ": ";
    each(struct variable *, variable, kernel->variables) {
        if (variable->role != ROLE_CAPTURED) continue;
        g_string_append_printf(text, "%s%s (%" G_GUINT64_FORMAT ")", separator, variable->name, variable->bytes);
        separator = ", ";
    }
    static const char *const roles[] = {[ROLE_PRIVATE] = "private", "reduced", "a constant here", NULL};
    each(struct variable *, variable, kernel->variables)
        if (roles[variable->role]) g_string_append_printf(text, "; %s is %s", variable->name, roles[variable->role]);
    remark_at(kernel->place, "%s", text->str);
    report_serial_loops(statement_innermost(kernel->statement));
}
