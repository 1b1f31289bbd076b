// One thread an element: each warp adds up its values by shuffles, and a second pass adds up the warps.
#include "job.h"
#include "lanes.h"

#include <heddle.h>

enum { BLOCK_THREADS = 256 };

void heddle_shuffle_sum(const struct job *job) {
    long n = job->n, blocks = (n + BLOCK_THREADS - 1) / BLOCK_THREADS;
    const int *values = job->in[0];
    int *warp_sums = job->scratch;
    hd_launch(blocks, BLOCK_THREADS) {
        long i = hd_global_idx().x;
        int value = i < n ? values[i] : 0;
        for (int distance = LANES / 2; distance > 0; distance /= 2) value += hd_shfl_down(value, distance);
        if (hd_lane() == 0) warp_sums[i / LANES] = value;
    }
    int sum = 0;
    hd_reduce(+, sum) hd_for(warp, blocks * BLOCK_THREADS / LANES) sum += warp_sums[warp];
    *(int *)job->out = sum;
}
