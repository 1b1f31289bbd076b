// A workload's inputs at one size, and its right answer, in host memory.
#ifndef BENCH_SAMPLE_H
#define BENCH_SAMPLE_H

#include "workload.h"

#include <stddef.h>

struct sample {
    const struct workload *workload;
    long n, outputs;
    size_t element_bytes, input_bytes[MAX_INPUTS];
    void *in[MAX_INPUTS];
    double *expected; // the start of the sample's memory
};

// How much memory sample_new needs.
size_t sample_bytes(const struct workload *workload, long n);

// Makes the inputs in `memory`, the same each time, and runs the reference.
struct sample sample_new(const struct workload *workload, long n, void *memory);

// A size that takes no time, and leaves a last block that is not full, though a matrix is whole tiles.
long tiny_extent(const struct workload *workload);

#endif
