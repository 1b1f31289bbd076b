// Adds up an array.
#include "job.h"

#include <heddle.h>

void heddle_sum_floats(const struct job *job) {
    const float *values = job->in[0];
    float sum = 0;
    hd_reduce(+, sum) hd_for(i, job->n) sum += values[i];
    *(float *)job->out = sum;
}

void heddle_sum_doubles(const struct job *job) {
    const double *values = job->in[0];
    double sum = 0;
    hd_reduce(+, sum) hd_for(i, job->n) sum += values[i];
    *(double *)job->out = sum;
}

void heddle_sum_ints(const struct job *job) { *(int *)job->out = (int)hd_sum((const int *)job->in[0], job->n); }
