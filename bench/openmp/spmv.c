// A sparse matrix times a vector.
#include "job.h"

void openmp_spmv(const struct job *job) {
    const int *starts = job->in[0], *columns = job->in[1];
    const float *values = job->in[2], *x = job->in[3];
    float *out = job->out;
#pragma omp parallel for
    for (long row = 0; row < job->n; row++) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        out[row] = sum;
    }
}
