// One thread a point. The grid covers the border too, so that each warp starts on a cache line.
#include "common.cuh"

__global__ void stencil_2d(double *__restrict__ out, const double *__restrict__ u, int n) {
    int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1) return;
    int i = y * n + x;
    out[i] = STENCIL_CENTRE * u[i] + STENCIL_NEIGHBOUR * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
}

__global__ void stencil_3d(double *__restrict__ out, const double *__restrict__ u, int n) {
    int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z + 1;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1) return;
    int plane = n * n, i = z * plane + y * n + x;
    out[i] = STENCIL_CENTRE * u[i] +
             STENCIL_NEIGHBOUR * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - plane] + u[i + plane]);
}

void cuda_stencil_2d(const job *job) {
    dim3 block(64, 4), grid(blocks_for(job->n, block.x), blocks_for(job->n, block.y));
    stencil_2d<<<grid, block>>>(output<double>(job), input<double>(job, 0), job->n);
}

void cuda_stencil_3d(const job *job) {
    dim3 block(64, 4), grid(blocks_for(job->n, block.x), blocks_for(job->n, block.y), job->n - 2);
    stencil_3d<<<grid, block>>>(output<double>(job), input<double>(job, 0), job->n);
}
