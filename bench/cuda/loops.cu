// Loops that do more than stream, with one thread an iteration.
#include "common.cuh"

__global__ void spmv(float *__restrict__ out, const int *__restrict__ starts, const int *__restrict__ columns,
                     const float *__restrict__ values, const float *__restrict__ x, int n) {
    int row = global_index();
    if (row >= n) return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    out[row] = sum;
}

void cuda_spmv(const job *job) {
    spmv<<<blocks_for(job->n), BLOCK_THREADS>>>(output<float>(job), input<int>(job, 0), input<int>(job, 1),
                                                input<float>(job, 2), input<float>(job, 3), job->n);
}

__global__ void nbody(acceleration *__restrict__ out, const body *__restrict__ bodies, int n) {
    int i = global_index();
    if (i >= n) return;
    body own = bodies[i];
    acceleration sum = {0, 0, 0};
    for (int j = 0; j < n; j++) {
        float dx = bodies[j].x - own.x, dy = bodies[j].y - own.y, dz = bodies[j].z - own.z;
        float pull = attraction(dx, dy, dz, bodies[j].mass);
        sum.x += pull * dx;
        sum.y += pull * dy;
        sum.z += pull * dz;
    }
    out[i] = sum;
}

void cuda_nbody(const job *job) {
    nbody<<<blocks_for(job->n), BLOCK_THREADS>>>(output<acceleration>(job), input<body>(job, 0), job->n);
}

__global__ void table_search(int *__restrict__ out, const int *__restrict__ keys, const int *__restrict__ table,
                             int n) {
    int i = global_index();
    if (i >= n) return;
    int key = keys[i], slot = first_slot(key), found;
    while ((found = table[slot]) != key && found != 0) slot = (slot + 1) & (TABLE_SLOTS - 1);
    out[i] = found ? slot : TABLE_SLOTS;
}

void cuda_table_search(const job *job) {
    table_search<<<blocks_for(job->n), BLOCK_THREADS>>>(output<int>(job), input<int>(job, 0), input<int>(job, 1),
                                                        job->n);
}

__global__ void atomic_histogram(int *__restrict__ out, const unsigned *__restrict__ values, int n) {
    int i = global_index();
    if (i < n) atomicAdd(&out[values[i] % BINS], 1);
}

void cuda_atomic_histogram(const job *job) {
    CHECK(cudaMemsetAsync(job->out, 0, BINS * sizeof(int)));
    atomic_histogram<<<blocks_for(job->n), BLOCK_THREADS>>>(output<int>(job), input<unsigned>(job, 0), job->n);
}

// A loop whose length differs from lane to lane.
__global__ void mandelbrot(int *__restrict__ out, int n) {
    int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) out[y * n + x] = mandelbrot_steps(x, y, n);
}

void cuda_mandelbrot(const job *job) {
    dim3 block(32, 8), grid(blocks_for(job->n, block.x), blocks_for(job->n, block.y));
    mandelbrot<<<grid, block>>>(output<int>(job), job->n);
}

// Prices options: mostly logarithms, exponentials and division.
__global__ void black_scholes(float *__restrict__ out, const float *__restrict__ price,
                              const float *__restrict__ strike, const float *__restrict__ years, int n) {
    int i = global_index();
    if (i < n) out[i] = call_price(price[i], strike[i], years[i]);
}

void cuda_black_scholes(const job *job) {
    black_scholes<<<blocks_for(job->n), BLOCK_THREADS>>>(output<float>(job), input<float>(job, 0), input<float>(job, 1),
                                                         input<float>(job, 2), job->n);
}
