// The kernels of heddle_kernels.h in CUDA C++, each with its launch.
#include "formulas.h"

#define INDEX(axis) ((long)blockIdx.axis * blockDim.axis + threadIdx.axis)
#define KERNEL(name, grid, block)                                                                                      \
    __global__ void NAME(name##_kernel)(data d);                                                                       \
    void NAME(name)(data d) { NAME(name##_kernel)<<<grid, block>>>(d); }                                               \
    __global__ void NAME(name##_kernel)(data d)
#define FLAT_KERNEL(name) KERNEL(name, (d.n + BLOCK_THREADS - 1) / BLOCK_THREADS, BLOCK_THREADS)

FLAT_KERNEL(axpy) {
    if (long i = INDEX(x); i < d.n) d.out[i] = COPY * d.a[i] + d.b[i];
}

KERNEL(stencil_2d, dim3(d.side / TILE, d.side / TILE), dim3(TILE, TILE)) {
    long x = INDEX(x) + 1, y = INDEX(y) + 1;
    if (x < d.side - 1 && y < d.side - 1) d.out[y * d.side + x] = five_points(d.a, y * d.side + x, d.side, COPY);
}

KERNEL(stencil_3d, dim3(d.edge / TILE, d.edge / TILE, d.edge), dim3(TILE, TILE)) {
    long x = INDEX(x) + 1, y = INDEX(y) + 1, z = INDEX(z) + 1, at = (z * d.edge + y) * d.edge + x;
    if (x < d.edge - 1 && y < d.edge - 1 && z < d.edge - 1) d.out[at] = seven_points(d.a, at, d.edge, COPY);
}

FLAT_KERNEL(sparse) {
    if (long i = INDEX(x); i < d.n) d.out[i] = sparse_row(d.a, d.index, i, COPY);
}

FLAT_KERNEL(maths) {
    if (long i = INDEX(x); i < d.n) d.out[i] = damped(d.a[i], d.b[i], COPY);
}

FLAT_KERNEL(iterate) {
    if (long i = INDEX(x); i < d.n) d.out[i] = (float)halvings(d.a[i], COPY);
}

FLAT_KERNEL(histogram) {
    if (long i = INDEX(x); i < d.n) atomicAdd(&d.out[d.index[i] % BINS], (float)COPY);
}

FLAT_KERNEL(dot) {
    __shared__ float sums[BLOCK_THREADS];
    long i = INDEX(x);
    sums[threadIdx.x] = i < d.n ? d.a[i] * d.b[i] + COPY : 0;
    for (unsigned half = BLOCK_THREADS / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0) atomicAdd(d.out, sums[0]);
}

KERNEL(matmul, dim3(d.side / TILE, d.side / TILE), dim3(TILE, TILE)) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, column = INDEX(x), row = INDEX(y);
    float sum = COPY;
    for (int start = 0; start < d.side; start += TILE) {
        a_tile[y][x] = d.a[row * d.side + start + x];
        b_tile[y][x] = d.b[(start + y) * d.side + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    d.out[row * d.side + column] = sum;
}

FLAT_KERNEL(warp_sums) {
    long i = INDEX(x);
    float sum = d.a[i] + COPY;
    for (int half = LANES / 2; half; half /= 2) sum += __shfl_down_sync(~0u, sum, half);
    if (i % LANES == 0) d.out[i / LANES] = sum;
}
