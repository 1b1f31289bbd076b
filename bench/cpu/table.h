// The results as text.
#ifndef BENCH_CPU_TABLE_H
#define BENCH_CPU_TABLE_H

#include "results.h"

void print_heading(const struct sheet *sheet, int rounds);
void print_cell(const struct sheet *sheet, const struct cell *cell);

// Microseconds, to three digits or more. The caller frees it.
char *describe_time(double seconds);

#endif
