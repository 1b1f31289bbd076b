// The plain reduction, which is what a CPU programmer writes in place of a tree.
#include "job.h"

void openmp_tree_dot(const struct job *job) {
    const float *a = job->in[0], *b = job->in[1];
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (long i = 0; i < job->n; i++) sum += a[i] * b[i];
    *(float *)job->out = sum;
}

void openmp_stride_dot(const struct job *job) { openmp_tree_dot(job); }
