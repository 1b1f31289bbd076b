// Transposes a matrix in tiles, since rows that lie a power of two apart share cache sets. n is a multiple of the tile.
#include "job.h"

enum { TILE = 32 };

void openmp_transpose(const struct job *job) {
    long n = job->n;
    const float *a = job->in[0];
    float *out = job->out;
#pragma omp parallel for collapse(2)
    for (long top = 0; top < n; top += TILE)
        for (long left = 0; left < n; left += TILE) {
            float tile[TILE][TILE];
            for (long y = 0; y < TILE; y++)
                for (long x = 0; x < TILE; x++) tile[y][x] = a[(top + y) * n + left + x];
            for (long x = 0; x < TILE; x++)
                for (long y = 0; y < TILE; y++) out[(left + x) * n + top + y] = tile[y][x];
        }
}
