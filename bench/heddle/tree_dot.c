// One thread an element: each block adds up its products in shared memory, and a second pass adds up the blocks.
#include "job.h"

#include <heddle.h>

enum { BLOCK_THREADS = 256 };

void heddle_tree_dot(const struct job *job) {
    long n = job->n, blocks = (n + BLOCK_THREADS - 1) / BLOCK_THREADS;
    const float *a = job->in[0], *b = job->in[1];
    float *block_sums = job->scratch;
    hd_launch(blocks, BLOCK_THREADS) {
        hd_shared float partial[BLOCK_THREADS];
        long i = hd_global_idx().x;
        int thread = (int)hd_thread_idx().x;
        partial[thread] = i < n ? a[i] * b[i] : 0;
        hd_barrier();
        for (int half = BLOCK_THREADS / 2; half > 0; half /= 2) {
            if (thread < half) partial[thread] += partial[thread + half];
            hd_barrier();
        }
        if (thread == 0) block_sums[hd_block_idx().x] = partial[0];
    }
    float sum = 0;
    hd_reduce(+, sum) hd_for(block, blocks) sum += block_sums[block];
    *(float *)job->out = sum;
}
