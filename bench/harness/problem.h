// One row's arrays and its right answer.
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include "peer.h"

#include <stdbool.h>

struct problem {
    const struct row *row;
    struct job job;
    long outputs;
    double *expected;
};

// Allocates and fills the current device's arrays, and runs the reference. Ends the process if memory runs out.
struct problem problem_new(const struct row *row);
void problem_free(struct problem *problem);

// Marks the result and the scratch memory as never written, so that no side passes on another's work.
void problem_erase_result(const struct problem *problem);

// Compares the result with the reference's, and says on stderr where it is wrong.
bool problem_verify(const struct problem *problem, const char *side);

#endif
