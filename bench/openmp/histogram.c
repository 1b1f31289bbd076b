// Counts values into bins: by the same atomics as Heddle's loop, or into a copy for each thread.
#include "formulas.h"
#include "job.h"

#include <string.h>

void openmp_atomic_histogram(const struct job *job) {
    const unsigned *values = job->in[0];
    int *out = job->out;
    memset(out, 0, BINS * sizeof *out);
#pragma omp parallel for
    for (long i = 0; i < job->n; i++) {
#pragma omp atomic
        out[values[i] % BINS]++;
    }
}

void openmp_histogram(const struct job *job) {
    const unsigned *values = job->in[0];
    int *out = job->out;
    memset(out, 0, BINS * sizeof *out);
#pragma omp parallel for reduction(+ : out[ : BINS])
    for (long i = 0; i < job->n; i++) out[values[i] % BINS]++;
}
