// The problems that are timed: their data, their right answers and the sizes at which they run.
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "job.h"

enum side { HEDDLE, OPENMP, SIDE_COUNT };
enum element { INT, FLOAT, DOUBLE };
enum result { NOTHING, ONE_VALUE, ARRAY };

// Computes the right result from the job's inputs, on one thread. A NaN stands for an element that must stay unwritten.
typedef void reference(const struct job *job, double *expected);

struct workload {
    kernel *kernels[SIDE_COUNT];
    reference *solve;
    enum element element;
    int dimensions, inputs;
    enum result result;
    // Inputs are whole numbers from 1 to this. Small ones keep sums exact in any order, fused or not.
    int largest_input;
    // How far an element may be from the right value, and what fraction of them may be further.
    double tolerance, outliers;
};

struct row {
    const char *name, *size;
    const struct workload *workload;
    long n;
    double floor; // the least that Heddle's speed over OpenMP's should be, or 0
};

extern const struct row rows[];
extern const int row_count;

#endif
