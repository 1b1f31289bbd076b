// Packs the values that are kept, in any order. Ballots rank them, and one atomic for each block reserves their room.
#include "formulas.h"
#include "job.h"
#include "lanes.h"

#include <heddle.h>

enum { BLOCK_THREADS = 256, WARPS = BLOCK_THREADS / LANES };

void heddle_compaction(const struct job *job) {
    long n = job->n;
    const int *values = job->in[0];
    int *out = job->out, *total = job->scratch;
    hd_memset(total, 0, sizeof *total);
    hd_launch((n + BLOCK_THREADS - 1) / BLOCK_THREADS, BLOCK_THREADS) {
        hd_shared int warp_starts[WARPS], block_start;
        long i = hd_global_idx().x;
        int lane = hd_lane(), warp = hd_warp_idx(), value = i < n ? values[i] : 0;
        bool kept = i < n && IS_KEPT(value);
        hd_mask votes = hd_ballot(kept);
        if (lane == 0) warp_starts[warp] = hd_mask_count(votes);
        hd_barrier();
        if (hd_thread_idx().x == 0) {
            int count = 0;
            for (int k = 0; k < WARPS; k++) {
                int in_warp = warp_starts[k];
                warp_starts[k] = count;
                count += in_warp;
            }
            block_start = hd_atomic_add(total, count);
        }
        hd_barrier();
        if (kept) out[block_start + warp_starts[warp] + hd_mask_count(votes & (((hd_mask)1 << lane) - 1))] = value;
    }
}
