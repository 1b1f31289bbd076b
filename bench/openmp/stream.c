// BabelStream's five loops.
#include "formulas.h"
#include "job.h"

void openmp_stream_copy(const struct job *job) {
    const double *a = job->in[0];
    double *out = job->out;
#pragma omp parallel for simd
    for (long i = 0; i < job->n; i++) out[i] = a[i];
}

void openmp_stream_scale(const struct job *job) {
    const double *a = job->in[0];
    double *out = job->out;
#pragma omp parallel for simd
    for (long i = 0; i < job->n; i++) out[i] = STREAM_FACTOR * a[i];
}

void openmp_stream_add(const struct job *job) {
    const double *a = job->in[0], *b = job->in[1];
    double *out = job->out;
#pragma omp parallel for simd
    for (long i = 0; i < job->n; i++) out[i] = a[i] + b[i];
}

void openmp_stream_triad(const struct job *job) {
    const double *a = job->in[0], *b = job->in[1];
    double *out = job->out;
#pragma omp parallel for simd
    for (long i = 0; i < job->n; i++) out[i] = a[i] + STREAM_FACTOR * b[i];
}

void openmp_stream_dot(const struct job *job) {
    const double *a = job->in[0], *b = job->in[1];
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (long i = 0; i < job->n; i++) sum += a[i] * b[i];
    *(double *)job->out = sum;
}
