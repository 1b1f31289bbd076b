// Runs the sides in interleaved rounds.
#ifndef BENCH_CPU_RACE_H
#define BENCH_CPU_RACE_H

#include "options.h"
#include "results.h"

// Adds a sheet with the chosen rows and sizes, and prints each cell as it is done.
void race(const struct options *options, struct setting setting, struct results *results);

#endif
