// Kernels that shuffle or vote.
#include "common.cuh"

enum { WARPS = BLOCK_THREADS / LANES };
static_assert(SCAN_LENGTH == BLOCK_THREADS);

// One thread an element: each warp adds up its values by shuffles, and CUB adds up the warps.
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
    sum_to_host(warp_sums, blocks * WARPS, output<int>(job));
}

static __device__ int scan_lanes(int value, int lane, int lanes) {
    for (int distance = 1; distance < lanes; distance *= 2) {
        int below = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane >= distance) value += below;
    }
    return value;
}

// The running sum within each block: each warp scans its values by shuffles, and the first then scans the warps'
// totals.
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

// A warp holds a row in registers.
__global__ void softmax(float *__restrict__ out, const float *__restrict__ logits, int rows) {
    enum { EACH = SOFTMAX_LENGTH / LANES };
    int row = blockIdx.x * WARPS + threadIdx.x / LANES, first = row * SOFTMAX_LENGTH + threadIdx.x % LANES;
    if (row >= rows) return;
    float own[EACH], largest = -INFINITY, sum = 0;
    for (int k = 0; k < EACH; k++) {
        own[k] = logits[first + k * LANES];
        largest = fmaxf(largest, own[k]);
    }
    for (int mask = LANES / 2; mask > 0; mask /= 2) largest = fmaxf(largest, __shfl_xor_sync(ALL_LANES, largest, mask));
    for (int k = 0; k < EACH; k++) {
        own[k] = expf(own[k] - largest);
        sum += own[k];
    }
    for (int mask = LANES / 2; mask > 0; mask /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, mask);
    float scale = 1.0f / sum;
    for (int k = 0; k < EACH; k++) out[first + k * LANES] = own[k] * scale;
}

void cuda_softmax(const job *job) {
    softmax<<<blocks_for(job->n, WARPS), BLOCK_THREADS>>>(output<float>(job), input<float>(job, 0), job->n);
}

// Ballots rank the values that are kept, and one atomic for each block reserves their room.
__global__ void compaction(int *__restrict__ out, int *__restrict__ total, const int *__restrict__ values, int n) {
    __shared__ int warp_starts[WARPS], block_start;
    int i = global_index(), lane = threadIdx.x % LANES, warp = threadIdx.x / LANES, value = i < n ? values[i] : 0;
    bool kept = i < n && IS_KEPT(value);
    unsigned votes = __ballot_sync(ALL_LANES, kept);
    if (lane == 0) warp_starts[warp] = __popc(votes);
    __syncthreads();
    if (threadIdx.x == 0) {
        int count = 0;
        for (int k = 0; k < WARPS; k++) {
            int in_warp = warp_starts[k];
            warp_starts[k] = count;
            count += in_warp;
        }
        block_start = atomicAdd(total, count);
    }
    __syncthreads();
    if (kept) out[block_start + warp_starts[warp] + __popc(votes & ((1U << lane) - 1))] = value;
}

void cuda_compaction(const job *job) {
    int *total = static_cast<int *>(job->scratch);
    CHECK(cudaMemsetAsync(total, 0, sizeof *total));
    compaction<<<blocks_for(job->n), BLOCK_THREADS>>>(output<int>(job), total, input<int>(job, 0), job->n);
}
