// The running sum within each block: each warp scans its values by shuffles, and the first then scans the warps'
// totals.
#include "formulas.h"
#include "job.h"
#include "lanes.h"

#include <heddle.h>

enum { WARPS = SCAN_LENGTH / LANES };

static int scan_lanes(int value, int lanes) {
    for (int distance = 1; distance < lanes; distance *= 2) {
        int below = hd_shfl_up(value, distance);
        if (hd_lane() >= distance) value += below;
    }
    return value;
}

void heddle_block_scan(const struct job *job) {
    long n = job->n;
    const int *values = job->in[0];
    int *out = job->out;
    hd_launch((n + SCAN_LENGTH - 1) / SCAN_LENGTH, SCAN_LENGTH) {
        hd_shared int totals[WARPS];
        long i = hd_global_idx().x;
        int lane = hd_lane(), warp = hd_warp_idx();
        int sum = scan_lanes(i < n ? values[i] : 0, LANES);
        if (lane == LANES - 1) totals[warp] = sum;
        hd_barrier();
        if (warp == 0) {
            int total = scan_lanes(lane < WARPS ? totals[lane] : 0, WARPS);
            if (lane < WARPS) totals[lane] = total;
        }
        hd_barrier();
        if (i < n) out[i] = sum + (warp > 0 ? totals[warp - 1] : 0);
    }
}
