// Transposes a matrix through shared tiles, padded against bank conflicts. n is a multiple of the tile.
#include "job.h"

#include <heddle.h>

enum { TILE = 32, BLOCK_ROWS = 8 };

void heddle_transpose(const struct job *job) {
    int n = (int)job->n;
    const float *a = job->in[0];
    float *out = job->out;
    hd_launch(hd_dim(n / TILE, n / TILE), hd_dim(TILE, BLOCK_ROWS)) {
        hd_shared float tile[TILE][TILE + 1];
        int x = (int)hd_thread_idx().x, y = (int)hd_thread_idx().y;
        int left = (int)hd_block_idx().x * TILE, top = (int)hd_block_idx().y * TILE;
        for (int k = 0; k < TILE; k += BLOCK_ROWS) tile[y + k][x] = a[(top + y + k) * n + left + x];
        hd_barrier();
        for (int k = 0; k < TILE; k += BLOCK_ROWS) out[(left + y + k) * n + top + x] = tile[x][y + k];
    }
}
