// Kernels whose blocks work together in shared memory.
#include "common.cuh"

__global__ void histogram(int *__restrict__ out, const unsigned *__restrict__ values, int n) {
    __shared__ int bins[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_THREADS) bins[bin] = 0;
    __syncthreads();
    for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[values[i] % BINS], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_THREADS) atomicAdd(&out[bin], bins[bin]);
}

void cuda_histogram(const job *job) {
    CHECK(cudaMemsetAsync(job->out, 0, BINS * sizeof(int)));
    histogram<<<BLOCKS_PER_UNIT * job->compute_units, BLOCK_THREADS>>>(output<int>(job), input<unsigned>(job, 0),
                                                                       job->n);
}

enum { SQUARE = 32, BLOCK_ROWS = 8 };

__global__ void transpose(float *__restrict__ out, const float *__restrict__ a, int n) {
    __shared__ float tile[SQUARE][SQUARE + 1];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * SQUARE, top = blockIdx.y * SQUARE;
    for (int k = 0; k < SQUARE; k += BLOCK_ROWS) tile[y + k][x] = a[(top + y + k) * n + left + x];
    __syncthreads();
    for (int k = 0; k < SQUARE; k += BLOCK_ROWS) out[(left + y + k) * n + top + x] = tile[x][y + k];
}

void cuda_transpose(const job *job) {
    transpose<<<dim3(job->n / SQUARE, job->n / SQUARE), dim3(SQUARE, BLOCK_ROWS)>>>(output<float>(job),
                                                                                    input<float>(job, 0), job->n);
}

static __device__ void store_block_sum(float *block_sums, float own) {
    __shared__ float partial[BLOCK_THREADS];
    int thread = threadIdx.x;
    partial[thread] = own;
    __syncthreads();
    for (int half = BLOCK_THREADS / 2; half > 0; half /= 2) {
        if (thread < half) partial[thread] += partial[thread + half];
        __syncthreads();
    }
    if (thread == 0) block_sums[blockIdx.x] = partial[0];
}

__global__ void tree_dot(float *__restrict__ block_sums, const float *__restrict__ a, const float *__restrict__ b,
                         int n) {
    int i = global_index();
    store_block_sum(block_sums, i < n ? a[i] * b[i] : 0);
}

__global__ void stride_dot(float *__restrict__ block_sums, const float *__restrict__ a, const float *__restrict__ b,
                           int n) {
    float own = 0;
    for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) own += a[i] * b[i];
    store_block_sum(block_sums, own);
}

// CUB adds up the blocks.
static void dot(const job *job, decltype(tree_dot) *kernel, unsigned blocks) {
    float *block_sums = static_cast<float *>(job->scratch);
    kernel<<<blocks, BLOCK_THREADS>>>(block_sums, input<float>(job, 0), input<float>(job, 1), job->n);
    sum_to_host(block_sums, blocks, output<float>(job));
}

void cuda_tree_dot(const job *job) { dot(job, tree_dot, blocks_for(job->n)); }
void cuda_stride_dot(const job *job) { dot(job, stride_dot, BLOCKS_PER_UNIT * job->compute_units); }

enum { TILE = 16 };

// The textbook matrix product in shared tiles. n is a multiple of the tile.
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
