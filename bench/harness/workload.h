// The problems that are timed: their data and their right answers.
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "job.h"

#include <stdbool.h>

enum element { INT, FLOAT, DOUBLE };
enum result { NOTHING, ONE_VALUE, ARRAY };

// Computes the right result from the job's inputs, on one thread. A NaN stands for an element that must stay unwritten.
typedef void reference(const struct job *job, double *expected);

struct workload {
    const char *name;
    kernel *heddle;
    reference *solve;
    enum element element;
    int dimensions, inputs;
    enum result result;
    // Inputs are whole numbers from 1 to this. Small ones keep sums exact in any order, fused or not.
    int largest_input;
    // How far an element may be from the right value, and what fraction of them may be further.
    double tolerance, outliers;
    bool any_order; // of the elements that are written
    bool needs_scratch;

    // Each of these may be NULL. An array is as long as the product of the extents unless they say otherwise.
    long (*input_length)(int input, long n), (*output_length)(long n);
    void (*arrange)(void *const in[], long n); // turns the random inputs into ones that have a structure
};

#define DECLARE_WORKLOAD(name) extern const struct workload name##_workload;
FOR_EACH_KERNEL(DECLARE_WORKLOAD)

#endif
