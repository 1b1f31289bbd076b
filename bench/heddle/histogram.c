// Counts values into bins with atomics: straight into the result, or first into each block's shared memory.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

enum { BLOCK_THREADS = 256 };

void heddle_atomic_histogram(const struct job *job) {
    const unsigned *values = job->in[0];
    int *out = job->out;
    hd_memset(out, 0, BINS * sizeof *out);
    hd_for(i, job->n) hd_atomic_add(&out[values[i] % BINS], 1);
}

void heddle_histogram(const struct job *job) {
    long n = job->n;
    const unsigned *values = job->in[0];
    int *out = job->out;
    hd_memset(out, 0, BINS * sizeof *out);
    hd_launch(BLOCKS_PER_UNIT * job->compute_units, BLOCK_THREADS) {
        hd_shared int bins[BINS];
        int thread = (int)hd_thread_idx().x;
        for (int bin = thread; bin < BINS; bin += BLOCK_THREADS) bins[bin] = 0;
        hd_barrier();
        for (long i = hd_global_idx().x; i < n; i += hd_grid_dim().x * hd_block_dim().x)
            hd_atomic_add(&bins[values[i] % BINS], 1);
        hd_barrier();
        for (int bin = thread; bin < BINS; bin += BLOCK_THREADS) hd_atomic_add(&out[bin], bins[bin]);
    }
}
