// The softmax of each row of a matrix. A warp holds a row in registers, and finds its maximum and sum by shuffles.
#include "formulas.h"
#include "job.h"
#include "lanes.h"

#include <heddle.h>

enum { BLOCK_THREADS = 256, WARPS = BLOCK_THREADS / LANES, EACH = SOFTMAX_LENGTH / LANES };

void heddle_softmax(const struct job *job) {
    long rows = job->n;
    const float *logits = job->in[0];
    float *out = job->out;
    hd_launch((rows + WARPS - 1) / WARPS, BLOCK_THREADS) {
        long row = hd_block_idx().x * WARPS + hd_warp_idx(), first = row * SOFTMAX_LENGTH + hd_lane();
        if (row >= rows) continue;
        float own[EACH], largest = -INFINITY, sum = 0;
        for (int k = 0; k < EACH; k++) {
            own[k] = logits[first + k * LANES];
            largest = fmaxf(largest, own[k]);
        }
        for (int mask = LANES / 2; mask > 0; mask /= 2) largest = fmaxf(largest, hd_shfl_xor(largest, mask));
        for (int k = 0; k < EACH; k++) {
            own[k] = expf(own[k] - largest);
            sum += own[k];
        }
        for (int mask = LANES / 2; mask > 0; mask /= 2) sum += hd_shfl_xor(sum, mask);
        float scale = 1.0f / sum;
        for (int k = 0; k < EACH; k++) out[first + k * LANES] = own[k] * scale;
    }
}
