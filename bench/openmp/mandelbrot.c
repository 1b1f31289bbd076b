// Rows differ in cost, so they are dealt out as threads come free.
#include "formulas.h"
#include "job.h"

void openmp_mandelbrot(const struct job *job) {
    long n = job->n;
    int *out = job->out;
#pragma omp parallel for schedule(dynamic)
    for (long y = 0; y < n; y++) {
#pragma omp simd
        for (long x = 0; x < n; x++) out[y * n + x] = mandelbrot_steps(x, y, n);
    }
}
