// BabelStream's five loops.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_stream_copy(const struct job *job) {
    const double *a = job->in[0];
    double *out = job->out;
    hd_for(i, job->n) out[i] = a[i];
}

void heddle_stream_scale(const struct job *job) {
    const double *a = job->in[0];
    double *out = job->out;
    hd_for(i, job->n) out[i] = STREAM_FACTOR * a[i];
}

void heddle_stream_add(const struct job *job) {
    const double *a = job->in[0], *b = job->in[1];
    double *out = job->out;
    hd_for(i, job->n) out[i] = a[i] + b[i];
}

void heddle_stream_triad(const struct job *job) {
    const double *a = job->in[0], *b = job->in[1];
    double *out = job->out;
    hd_for(i, job->n) out[i] = a[i] + STREAM_FACTOR * b[i];
}

void heddle_stream_dot(const struct job *job) {
    const double *a = job->in[0], *b = job->in[1];
    double sum = 0;
    hd_reduce(+, sum) hd_for(i, job->n) sum += a[i] * b[i];
    *(double *)job->out = sum;
}
