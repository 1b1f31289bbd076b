// Counts one value among integers.
#include "formulas.h"
#include "job.h"

void openmp_count(const struct job *job) {
    const int *values = job->in[0];
    int count = 0; // a long would halve the lanes
#pragma omp parallel for simd reduction(+ : count)
    for (long i = 0; i < job->n; i++) count += values[i] == COUNTED_VALUE;
    *(int *)job->out = count;
}
