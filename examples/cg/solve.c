// The solver. Its dot products stay on the device, so the host waits only once for each linear system.
#include "cg.h"

#include <heddle.h>
#include <string.h>

enum { BLOCK_THREADS = 256 };

struct matrix upload_matrix(struct matrix a) {
    long count = a.starts[a.n];
    struct matrix copy = {a.n, checked(hd_new(int, a.n + 1)), checked(hd_new(int, count)),
                          checked(hd_new(double, count))};
    hd_copy(copy.starts, a.starts, a.n + 1);
    hd_copy(copy.columns, a.columns, count);
    hd_copy(copy.values, a.values, count);
    return copy;
}

void free_uploaded_matrix(struct matrix a) {
    hd_free(a.starts);
    hd_free(a.columns);
    hd_free(a.values);
}

// Four sums, so that each addition need not wait for the one before.
static double row_times(struct matrix a, long row, const double *p) {
    double sums[4] = {0};
    long k = a.starts[row], end = a.starts[row + 1];
    for (; k + 4 <= end; k += 4)
        for (int j = 0; j < 4; j++) sums[j] += a.values[k + j] * p[a.columns[k + j]];
    for (; k < end; k++) sums[0] += a.values[k] * p[a.columns[k]];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// q = A p. Either form is right on any device. A GPU wants neighbouring threads to read neighbouring entries, so there
// a warp shares a row. On a CPU that took 1.5 to 3 times as long, in gathers and in lanes that a short row leaves idle.
static void multiply(struct matrix a, double *q, const double *p) {
    if (strcmp(hd_device_info(hd_current_device())->backend, "cpu") == 0) {
        hd_for(row, a.n) q[row] = row_times(a, row, p);
        return;
    }
    long threads = (long)a.n * hd_warp_size();
    hd_launch((threads + BLOCK_THREADS - 1) / BLOCK_THREADS, BLOCK_THREADS) {
        long row = hd_global_idx().x / hd_warp_size();
        if (row >= a.n) continue;
        double sum = 0;
        for (long k = a.starts[row] + hd_lane(); k < a.starts[row + 1]; k += hd_warp_size())
            sum += a.values[k] * p[a.columns[k]];
        sum = hd_warp_reduce(+, sum);
        if (hd_lane() == 0) q[row] = sum;
    }
}

// Conjugate gradients for A z = x, from z = 0.
static void solve(struct matrix a, double *z, const double *x) {
    long n = a.n;
    double *r = checked(hd_new(double, n)), *p = checked(hd_new(double, n)), *q = checked(hd_new(double, n));
    // Each step has places of its own for r.r and p.q, so that one call clears them all.
    double *dots = checked(hd_new(double, 2 * CG_STEPS + 1));
    hd_memset(dots, 0, (2 * CG_STEPS + 1) * sizeof *dots);

    hd_reduce_into(+, dots) hd_for(i, n) {
        z[i] = 0;
        r[i] = p[i] = x[i];
        *dots += x[i] * x[i];
    }
    for (int step = 0; step < CG_STEPS; step++) {
        double *rr = dots + 2 * step, *pq = rr + 1, *next_rr = rr + 2;
        multiply(a, q, p);
        hd_reduce_into(+, pq) hd_for(i, n) *pq += p[i] * q[i];
        hd_reduce_into(+, next_rr) hd_for(i, n) {
            double alpha = *rr / *pq;
            z[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            *next_rr += r[i] * r[i];
        }
        hd_for(i, n) p[i] = r[i] + *next_rr / *rr * p[i];
    }
    hd_free(r);
    hd_free(p);
    hd_free(q);
    hd_free(dots);
}

double find_zeta(const struct problem *problem, struct matrix a) {
    double *x = checked(hd_new(double, a.n)), *z = checked(hd_new(double, a.n)), zeta = NAN;
    hd_fill(x, a.n, 1.0);
    for (int iteration = 0; iteration < problem->iterations; iteration++) {
        solve(a, z, x);
        double xz = 0, zz = 0;
        hd_reduce(+, xz) hd_reduce(+, zz) hd_for(i, a.n) {
            xz += x[i] * z[i];
            zz += z[i] * z[i];
        }
        zeta = problem->shift + 1 / xz;
        double scale = 1 / sqrt(zz);
        hd_for(i, a.n) x[i] = scale * z[i];
    }
    hd_free(x);
    hd_free(z);
    return zeta;
}
