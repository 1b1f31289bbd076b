// The running sum within each block: each warp scans its values by shuffles, and the first then scans the warps'
// totals.
#include "common.cuh"

enum { WARPS = SCAN_LENGTH / LANES };

static __device__ int scan_lanes(int value, int lane, int lanes) {
    for (int distance = 1; distance < lanes; distance *= 2) {
        int below = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane >= distance) value += below;
    }
    return value;
}

__global__ void block_scan(int *__restrict__ out, const int *__restrict__ values, int n) {
    __shared__ int totals[WARPS];
    int i = global_index(), lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    int sum = scan_lanes(i < n ? values[i] : 0, lane, LANES);
    if (lane == LANES - 1) totals[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        int total = scan_lanes(lane < WARPS ? totals[lane] : 0, lane, WARPS);
        if (lane < WARPS) totals[lane] = total;
    }
    __syncthreads();
    if (i < n) out[i] = sum + (warp > 0 ? totals[warp - 1] : 0);
}

void cuda_block_scan(const job *job) {
    block_scan<<<blocks_for(job->n, SCAN_LENGTH), SCAN_LENGTH>>>(output<int>(job), input<int>(job, 0), job->n);
}
