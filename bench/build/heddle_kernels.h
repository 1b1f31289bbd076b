// Ten kernels of the kinds that programs have. cuda_kernels.cuh has the same.
#include "formulas.h"

#include <heddle.h>

void NAME(axpy)(struct data d) {
    hd_for(i, d.n) d.out[i] = COPY * d.a[i] + d.b[i];
}

void NAME(stencil_2d)(struct data d) {
    hd_for(y, 1, d.side - 1)
        hd_for(x, 1, d.side - 1) d.out[y * d.side + x] = five_points(d.a, y * d.side + x, d.side, COPY);
}

void NAME(stencil_3d)(struct data d) {
    hd_for(z, 1, d.edge - 1)
        hd_for(y, 1, d.edge - 1)
            hd_for(x, 1, d.edge - 1) {
                long at = (z * d.edge + y) * d.edge + x;
                d.out[at] = seven_points(d.a, at, d.edge, COPY);
            }
}

void NAME(sparse)(struct data d) {
    hd_for(i, d.n) d.out[i] = sparse_row(d.a, d.index, i, COPY);
}

void NAME(maths)(struct data d) {
    hd_for(i, d.n) d.out[i] = damped(d.a[i], d.b[i], COPY);
}

void NAME(iterate)(struct data d) {
    hd_for(i, d.n) d.out[i] = (float)halvings(d.a[i], COPY);
}

void NAME(histogram)(struct data d) {
    hd_for(i, d.n) hd_atomic_add(&d.out[d.index[i] % BINS], (float)COPY);
}

void NAME(dot)(struct data d) {
    float sum = 0;
    hd_reduce(+, sum) hd_for(i, d.n) sum += d.a[i] * d.b[i] + COPY;
    hd_copy(d.out, &sum, 1);
}

void NAME(matmul)(struct data d) {
    hd_launch(hd_dim(d.side / TILE, d.side / TILE), hd_dim(TILE, TILE)) {
        hd_shared float a_tile[TILE][TILE], b_tile[TILE][TILE];
        int x = (int)hd_thread_idx().x, y = (int)hd_thread_idx().y;
        int column = (int)hd_global_idx().x, row = (int)hd_global_idx().y;
        float sum = COPY;
        for (int start = 0; start < d.side; start += TILE) {
            a_tile[y][x] = d.a[row * d.side + start + x];
            b_tile[y][x] = d.b[(start + y) * d.side + column];
            hd_barrier();
            for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
            hd_barrier();
        }
        d.out[row * d.side + column] = sum;
    }
}

void NAME(warp_sums)(struct data d) {
    hd_launch(d.n / BLOCK_THREADS, BLOCK_THREADS) {
        long i = hd_global_idx().x;
        float sum = d.a[i] + COPY;
        for (int half = LANES / 2; half; half /= 2) sum += hd_shfl_down(sum, half);
        if (i % LANES == 0) d.out[i / LANES] = sum;
    }
}
