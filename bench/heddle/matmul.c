// The textbook matrix product in shared tiles. n is a multiple of the tile.
#include "job.h"

#include <heddle.h>

enum { TILE = 16 };

void heddle_matmul(const struct job *job) {
    int n = (int)job->n;
    const float *a = job->in[0], *b = job->in[1];
    float *out = job->out;
    hd_launch(hd_dim(n / TILE, n / TILE), hd_dim(TILE, TILE)) {
        hd_shared float a_tile[TILE][TILE], b_tile[TILE][TILE];
        int x = (int)hd_thread_idx().x, y = (int)hd_thread_idx().y;
        int column = (int)hd_global_idx().x, row = (int)hd_global_idx().y;
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
            a_tile[y][x] = a[row * n + start + x];
            b_tile[y][x] = b[(start + y) * n + column];
            hd_barrier();
            for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
            hd_barrier();
        }
        out[row * n + column] = sum;
    }
}
