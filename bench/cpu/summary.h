// What is made of a whole run.
#ifndef BENCH_CPU_SUMMARY_H
#define BENCH_CPU_SUMMARY_H

#include "results.h"

// Each gives text that the caller frees. A summary tells whether each target is met, in tables that are Markdown too.
// A page has that and the times.
char *make_summary(const struct results *results);
char *make_page(const struct results *results);
char *make_json(const struct results *results);
char *make_chart(const struct sheet *sheet);

#endif
