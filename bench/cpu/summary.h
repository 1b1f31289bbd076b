// What is made of a whole run.
#ifndef BENCH_CPU_SUMMARY_H
#define BENCH_CPU_SUMMARY_H

#include "results.h"

// Prints whether each target is met, as a table that is also Markdown.
void print_targets(const struct results *results);

// Prints the times of each sheet in Markdown.
void print_markdown(const struct results *results);

// These give a file's text, which the caller frees.
char *make_json(const struct results *results);
char *make_chart(const struct sheet *sheet);

#endif
