// Runs the sides of one row, and verifies each result.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "peer.h"

enum { ROUNDS = 7 };
enum side { HEDDLE, PEER, SIDE_COUNT };

struct timing {
    double best, median; // seconds a call, over the rounds
};

const char *side_name(enum side side);

// Calls each of the first `sides` sides once. Tells whether all were right.
bool try_once(const struct row *row, enum side sides);

// Times the first `sides` sides in interleaved rounds. Tells whether all were right in every round.
bool measure(const struct row *row, enum side sides, struct timing timings[SIDE_COUNT]);

#endif
