// The plain sum, which is what a CPU programmer writes in place of shuffles.
#include "job.h"

void openmp_shuffle_sum(const struct job *job) {
    const int *values = job->in[0];
    int sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (long i = 0; i < job->n; i++) sum += values[i];
    *(int *)job->out = sum;
}
