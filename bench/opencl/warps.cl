// The kernels with shuffles and ballots, for sub-groups of any size.
WARP_KERNEL shuffle_sum(IN(int) values, OUT(int) warp_sums, long n) {
    long i = get_global_id(0);
    int value = i < n ? values[i] : 0;
#pragma unroll
    for (int distance = LANES / 2; distance > 0; distance /= 2) value += sub_group_shuffle_xor(value, distance);
    if (get_sub_group_local_id() == 0) warp_sums[i / LANES] = value;
}

// Replaces the warps' counts by their starts, and gives the total.
static inline int scan_warps(local int *counts) {
    int total = 0;
    for (int k = 0; k < WARPS; k++) {
        int count = counts[k];
        counts[k] = total;
        total += count;
    }
    return total;
}

// One thread scans the totals: there may be more of them than lanes, and PoCL is wrong if only one sub-group shuffles.
WARP_KERNEL block_scan(IN(int) values, OUT(int) out, long n) {
    local int totals[WARPS];
    long i = get_global_id(0);
    int lane = get_sub_group_local_id(), warp = get_sub_group_id(), sum = i < n ? values[i] : 0;
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
        int below = sub_group_shuffle(sum, (lane - distance) & (LANES - 1));
        if (lane >= distance) sum += below;
    }
    if (lane == LANES - 1) totals[warp] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) scan_warps(totals);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) out[i] = sum + totals[warp];
}

// A sub-group past the last row repeats it, for the same reason.
WARP_KERNEL softmax(IN(float) logits, OUT(float) out, long n) {
    enum { EACH = SOFTMAX_LENGTH / LANES };
    long row = get_group_id(0) * WARPS + get_sub_group_id();
    long first = min(row, n - 1) * SOFTMAX_LENGTH + get_sub_group_local_id();
    float own[EACH], largest = -INFINITY, sum = 0;
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        own[k] = logits[first + k * LANES];
        largest = fmax(largest, own[k]);
    }
#pragma unroll
    for (int mask = LANES / 2; mask > 0; mask /= 2) largest = fmax(largest, sub_group_shuffle_xor(largest, mask));
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        own[k] = exp(own[k] - largest);
        sum += own[k];
    }
#pragma unroll
    for (int mask = LANES / 2; mask > 0; mask /= 2) sum += sub_group_shuffle_xor(sum, mask);
    float scale = 1.0f / sum;
    if (row >= n) return;
#pragma unroll
    for (int k = 0; k < EACH; k++) out[first + k * LANES] = own[k] * scale;
}

WARP_KERNEL compaction(IN(int) values, OUT(int) out, OUT(int) total, long n) {
    local int warp_starts[WARPS], block_start;
    long i = get_global_id(0);
    int lane = get_sub_group_local_id(), warp = get_sub_group_id(), value = i < n ? values[i] : 0;
    bool kept = i < n && IS_KEPT(value);
    uint votes = sub_group_ballot(kept).x;
    if (lane == 0) warp_starts[warp] = popcount(votes);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) block_start = atomic_add(total, scan_warps(warp_starts));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (kept) out[block_start + warp_starts[warp] + popcount(votes & ((1u << lane) - 1))] = value;
}
