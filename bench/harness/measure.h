// Times every side of one row, in interleaved rounds.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "workload.h"

#include <stdbool.h>

enum { ROUNDS = 7 };

struct timing {
    double best, median; // seconds a call, over the rounds
    bool right;          // in every round
};

extern const char *const side_names[SIDE_COUNT];

void measure(const struct row *row, int threads, struct timing timings[SIDE_COUNT]);

#endif
