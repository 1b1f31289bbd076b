// A matrix product in tiles of the result that fit in registers. n is a multiple of both extents.
#include "job.h"

// Eight vectors of sums.
#ifdef __AVX512F__
enum { ROWS = 4, COLUMNS = 32 };
#else
enum { ROWS = 4, COLUMNS = 16 };
#endif

void openmp_matmul(const struct job *job) {
    long n = job->n;
    const float *a = job->in[0], *b = job->in[1];
    float *out = job->out;
#pragma omp parallel for
    for (long left = 0; left < n; left += COLUMNS) {
        // Rows of b that lie a power of two apart would share a few cache sets.
        float panel[n][COLUMNS];
        for (long k = 0; k < n; k++)
            for (long x = 0; x < COLUMNS; x++) panel[k][x] = b[k * n + left + x];

        for (long top = 0; top < n; top += ROWS) {
            float sums[ROWS][COLUMNS] = {{0}};
            for (long k = 0; k < n; k++)
                for (long y = 0; y < ROWS; y++) {
#pragma omp simd
                    for (long x = 0; x < COLUMNS; x++) sums[y][x] += a[(top + y) * n + k] * panel[k][x];
                }
            for (long y = 0; y < ROWS; y++)
                for (long x = 0; x < COLUMNS; x++) out[(top + y) * n + left + x] = sums[y][x];
        }
    }
}
