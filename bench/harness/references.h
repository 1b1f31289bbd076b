// The right answer of each workload.
#ifndef BENCH_REFERENCES_H
#define BENCH_REFERENCES_H

#include "workload.h"

#define DECLARE_REFERENCE(name) reference reference_##name;
FOR_EACH_KERNEL(DECLARE_REFERENCE)

// For qsort.
int compare_doubles(const void *first, const void *second);

#endif
