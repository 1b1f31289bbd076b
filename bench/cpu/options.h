// What the command line asks for.
#ifndef BENCH_CPU_OPTIONS_H
#define BENCH_CPU_OPTIONS_H

#include "rows.h"

#include <glib.h>

struct options {
    GPtrArray *rows;
    unsigned sides, sizes; // sets
    char **isas;           // the widest first
    GArray *threads;       // of int; 0 is all
    int rounds;            // 0 times nothing, and runs tiny sizes
    double round_seconds;
    int extent; // in place of the rows' own, or 0
    char *modules, *markdown, *json, *chart;
};

// Ends the process, having said why, if an argument is wrong.
struct options parse_options(char **arguments);

G_GNUC_NORETURN G_GNUC_PRINTF(1, 2) void fail(const char *format, ...);

#endif
