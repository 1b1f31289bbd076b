// A loop whose length differs from lane to lane.
#include "common.cuh"

__global__ void mandelbrot(int *__restrict__ out, int n) {
    int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) out[y * n + x] = mandelbrot_steps(x, y, n);
}

void cuda_mandelbrot(const job *job) {
    dim3 block(32, 8), grid(blocks_for(job->n, block.x), blocks_for(job->n, block.y));
    mandelbrot<<<grid, block>>>(output<int>(job), job->n);
}
