// What Heddle aims at, as its speed over a peer's in one run.
#ifndef BENCH_CPU_TARGETS_H
#define BENCH_CPU_TARGETS_H

#include "results.h"

struct target {
    const char *rows, *peer; // in words
    unsigned traits;         // of which a row must have one
    unsigned peers;          // of which the fastest counts
    double least;
    enum {
        EACH,      // of the cells must reach it
        MEAN,      // their geometric mean must
        ONE_THREAD // each must, against Heddle itself on one thread
    } kind;
    const struct workload *only; // or NULL. Such a target holds only at the large size, and on several threads
    unsigned subjects;           // the sides of Heddle's that it is for, of which the fastest counts
};

struct verdict {
    int cells, met;           // how many could be judged, and how many reach the target
    double mean, worst;       // of their ratios
    const struct cell *loser; // has the worst
    bool applies, is_met;     // to any cell of the sheet; by all that could be judged
};

extern const struct target targets[];
extern const int target_count;

bool applies(const struct target *target, const struct sheet *sheet, const struct cell *cell);
struct verdict judge(const struct target *target, const struct sheet *sheet, const struct results *results);

#endif
