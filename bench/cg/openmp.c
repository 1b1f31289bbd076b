// The solver of examples/cg with OpenMP: the same loops, in one parallel region.
#include "openmp.h"

#include <stdlib.h>

double openmp_find_zeta(const struct problem *problem, struct matrix a) {
    long n = a.n;
    double *x = checked(calloc(5 * n, sizeof *x)), *z = x + n, *r = z + n, *p = r + n, *q = p + n, zeta = NAN;
    for (long i = 0; i < n; i++) x[i] = 1;
    for (int iteration = 0; iteration < problem->iterations; iteration++) {
        double rr[CG_STEPS + 1] = {0}, pq[CG_STEPS] = {0}, xz = 0, zz = 0;
#pragma omp parallel
        {
#pragma omp for simd reduction(+ : rr[ : 1])
            for (long i = 0; i < n; i++) {
                z[i] = 0;
                r[i] = p[i] = x[i];
                rr[0] += x[i] * x[i];
            }
            for (int step = 0; step < CG_STEPS; step++) {
                double own = 0;
#pragma omp for nowait
                for (long row = 0; row < n; row++) {
                    double sum = 0;
#pragma omp simd reduction(+ : sum)
                    for (int k = a.starts[row]; k < a.starts[row + 1]; k++) sum += a.values[k] * p[a.columns[k]];
                    q[row] = sum;
                    own += p[row] * sum;
                }
#pragma omp atomic
                pq[step] += own;
#pragma omp barrier
                double alpha = rr[step] / pq[step];
                own = 0;
#pragma omp for nowait
                for (long i = 0; i < n; i++) {
                    z[i] += alpha * p[i];
                    r[i] -= alpha * q[i];
                    own += r[i] * r[i];
                }
#pragma omp atomic
                rr[step + 1] += own;
#pragma omp barrier
                double beta = rr[step + 1] / rr[step];
#pragma omp for simd
                for (long i = 0; i < n; i++) p[i] = r[i] + beta * p[i];
            }
#pragma omp for simd reduction(+ : xz, zz)
            for (long i = 0; i < n; i++) {
                xz += x[i] * z[i];
                zz += z[i] * z[i];
            }
            double scale = 1 / sqrt(zz);
#pragma omp for simd
            for (long i = 0; i < n; i++) x[i] = scale * z[i];
        }
        zeta = problem->shift + 1 / xz;
    }
    free(x);
    return zeta;
}
