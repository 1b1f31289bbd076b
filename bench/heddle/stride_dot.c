// A grid of fixed size strides over the arrays, and each block then adds up its threads' sums in shared memory.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

enum { BLOCK_THREADS = 256 };

void heddle_stride_dot(const struct job *job) {
    long n = job->n, blocks = BLOCKS_PER_UNIT * job->compute_units;
    const float *a = job->in[0], *b = job->in[1];
    float *block_sums = job->scratch;
    hd_launch(blocks, BLOCK_THREADS) {
        hd_shared float partial[BLOCK_THREADS];
        int thread = (int)hd_thread_idx().x;
        float own = 0;
        for (long i = hd_global_idx().x; i < n; i += hd_grid_dim().x * hd_block_dim().x) own += a[i] * b[i];
        partial[thread] = own;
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
