// BabelStream's five kernels. As there, the dot product strides over the grid and the host adds up the blocks.
#include "common.cuh"

enum { DOT_THREADS = 1024, DOT_BLOCKS_PER_MULTIPROCESSOR = 4 };

__global__ void stream_copy(double *__restrict__ out, const double *__restrict__ a, int n) {
    int i = global_index();
    if (i < n) out[i] = a[i];
}

__global__ void stream_scale(double *__restrict__ out, const double *__restrict__ a, int n) {
    int i = global_index();
    if (i < n) out[i] = STREAM_FACTOR * a[i];
}

__global__ void stream_add(double *__restrict__ out, const double *__restrict__ a, const double *__restrict__ b,
                           int n) {
    int i = global_index();
    if (i < n) out[i] = a[i] + b[i];
}

__global__ void stream_triad(double *__restrict__ out, const double *__restrict__ a, const double *__restrict__ b,
                             int n) {
    int i = global_index();
    if (i < n) out[i] = a[i] + STREAM_FACTOR * b[i];
}

__global__ void __launch_bounds__(DOT_THREADS)
    stream_dot(double *__restrict__ block_sums, const double *__restrict__ a, const double *__restrict__ b, int n) {
    __shared__ double partial[DOT_THREADS];
    double sum = 0;
    for (int i = global_index(); i < n; i += gridDim.x * DOT_THREADS) sum += a[i] * b[i];
    partial[threadIdx.x] = sum;
    for (unsigned half = DOT_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) block_sums[blockIdx.x] = partial[0];
}

void cuda_stream_copy(const job *job) {
    stream_copy<<<blocks_for(job->n), BLOCK_THREADS>>>(output<double>(job), input<double>(job, 0), job->n);
}

void cuda_stream_scale(const job *job) {
    stream_scale<<<blocks_for(job->n), BLOCK_THREADS>>>(output<double>(job), input<double>(job, 0), job->n);
}

void cuda_stream_add(const job *job) {
    stream_add<<<blocks_for(job->n), BLOCK_THREADS>>>(output<double>(job), input<double>(job, 0), input<double>(job, 1),
                                                      job->n);
}

void cuda_stream_triad(const job *job) {
    stream_triad<<<blocks_for(job->n), BLOCK_THREADS>>>(output<double>(job), input<double>(job, 0),
                                                        input<double>(job, 1), job->n);
}

void cuda_stream_dot(const job *job) {
    int blocks = job->compute_units * DOT_BLOCKS_PER_MULTIPROCESSOR;
    static double *block_sums;
    if (!block_sums) CHECK(cudaMallocHost(&block_sums, blocks * sizeof(double)));
    stream_dot<<<blocks, DOT_THREADS>>>(block_sums, input<double>(job, 0), input<double>(job, 1), job->n);
    cuda_wait();
    double sum = 0;
    for (int block = 0; block < blocks; block++) sum += block_sums[block];
    *output<double>(job) = sum;
}
