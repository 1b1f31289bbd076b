// One thread an element: each warp adds up its values by shuffles, and CUB adds up the warps.
#include "common.cuh"

__global__ void shuffle_sum(int *__restrict__ warp_sums, const int *__restrict__ values, int n) {
    unsigned i = global_index();
    int value = (int)i < n ? values[i] : 0;
    for (int distance = LANES / 2; distance > 0; distance /= 2) value += __shfl_down_sync(ALL_LANES, value, distance);
    if (threadIdx.x % LANES == 0) warp_sums[i / LANES] = value;
}

void cuda_shuffle_sum(const job *job) {
    unsigned blocks = blocks_for(job->n);
    int *warp_sums = static_cast<int *>(job->scratch);
    shuffle_sum<<<blocks, BLOCK_THREADS>>>(warp_sums, input<int>(job, 0), job->n);
    sum_to_host(warp_sums, blocks * (BLOCK_THREADS / LANES), output<int>(job));
}
