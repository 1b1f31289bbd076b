// One sweep of a 5-point and of a 7-point stencil.
#include "formulas.h"
#include "job.h"

void openmp_stencil_2d(const struct job *job) {
    long n = job->n;
    const double (*u)[n] = job->in[0];
    double (*out)[n] = job->out;
#pragma omp parallel for
    for (long y = 1; y < n - 1; y++) {
#pragma omp simd
        for (long x = 1; x < n - 1; x++)
            out[y][x] =
                STENCIL_CENTRE * u[y][x] + STENCIL_NEIGHBOUR * (u[y][x - 1] + u[y][x + 1] + u[y - 1][x] + u[y + 1][x]);
    }
}

void openmp_stencil_3d(const struct job *job) {
    long n = job->n;
    const double (*u)[n][n] = job->in[0];
    double (*out)[n][n] = job->out;
#pragma omp parallel for collapse(2)
    for (long z = 1; z < n - 1; z++)
        for (long y = 1; y < n - 1; y++) {
#pragma omp simd
            for (long x = 1; x < n - 1; x++)
                out[z][y][x] = STENCIL_CENTRE * u[z][y][x] +
                               STENCIL_NEIGHBOUR * (u[z][y][x - 1] + u[z][y][x + 1] + u[z][y - 1][x] + u[z][y + 1][x] +
                                                    u[z - 1][y][x] + u[z + 1][y][x]);
        }
}

void openmp_stencil_arrays(const struct job *job) { openmp_stencil_3d(job); }
