// The textbook matrix product in shared tiles. n is a multiple of the tile.
#include "common.cuh"

enum { TILE = 16 };

__global__ void matmul(float *__restrict__ out, const float *__restrict__ a, const float *__restrict__ b, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

void cuda_matmul(const job *job) {
    dim3 grid(job->n / TILE, job->n / TILE), block(TILE, TILE);
    matmul<<<grid, block>>>(output<float>(job), input<float>(job, 0), input<float>(job, 1), job->n);
}
