// One thread an element: each block adds up its products in shared memory, and CUB adds up the blocks.
#include "common.cuh"

__global__ void tree_dot(float *__restrict__ block_sums, const float *__restrict__ a, const float *__restrict__ b,
                         int n) {
    __shared__ float partial[BLOCK_THREADS];
    int i = global_index(), thread = threadIdx.x;
    partial[thread] = i < n ? a[i] * b[i] : 0;
    __syncthreads();
    for (int half = BLOCK_THREADS / 2; half > 0; half /= 2) {
        if (thread < half) partial[thread] += partial[thread + half];
        __syncthreads();
    }
    if (thread == 0) block_sums[blockIdx.x] = partial[0];
}

void cuda_tree_dot(const job *job) {
    unsigned blocks = blocks_for(job->n);
    float *block_sums = static_cast<float *>(job->scratch);
    tree_dot<<<blocks, BLOCK_THREADS>>>(block_sums, input<float>(job, 0), input<float>(job, 1), job->n);
    sum_to_host(block_sums, blocks, output<float>(job));
}
