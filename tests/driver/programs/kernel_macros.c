// Every macro of kernels, nested in itself where it can be, in the common subset of C and C++.
#include <heddle.h>

struct pair {
    float x, y;
};

static long larger(long a, long b) { return a > b ? a : b; }

long use_loops(long *out, size_t n, unsigned step) {
    long total = 0, best = 0;
    int bins[2][2] = {{0, 0}, {0, 0}};
    hd_for(unused, 1) *out = 0;
    hd_for(k, n)
        hd_for(j, 1, n)
            hd_for(i, 0, n, step) out[(k * 8 + j) * 8 + i] = hd_count(out, 0, 1);
    hd_reduce(+, total) hd_reduce(|, bins) hd_reduce_with(larger, 0, best) hd_for(i, n) {
        total += out[i];
        bins[i % 2][0] |= 1;
        best = larger(best, i);
    }
    return total + best + bins[0][0] + hd_eval(hd_eval(*out) + 1);
}

long use_expressions(long *out, const struct pair *pairs, size_t n) {
    hd_transform(out, pairs, n, pair, hd_count_if(pairs, n, other, other.x < pair.x));
    hd_histogram(out, 4, pairs, n, unused, hd_find_if(pairs, n, pair, pair.y));
    hd_sort_by(out, hd_copy_if(out, out, n, x, x > 0), x, hd_count_if(pairs, n, pair, pair.x < x));
    return hd_all_of(out, n, x, hd_any_of(out, n, y, x - y) || hd_none_of(out, n, y, y));
}

void use_blocks(long *out, struct pair *pairs, size_t n) {
    hd_launch(n, 1) *out = 0;
    hd_launch(hd_dim(n, 2), hd_dim(2, 2, 2), n) {
        hd_shared long cells[8];
        long t = hd_thread_idx().x, *dynamic = (long *)hd_shared_memory();
        cells[t] = dynamic[t] = hd_block_idx().y + hd_block_dim().z + hd_grid_dim().x + hd_lane() + hd_warp_idx();
        hd_barrier();
        hd_warp_sync();
        pairs[t] = hd_shfl(hd_shfl_up(pairs[t], 1), hd_shfl_down(hd_shfl_xor(hd_lane(), 1, 2), 1U, 4));
        out[hd_global_idx().x] =
            cells[0] + hd_warp_all(pairs) + hd_warp_any(t) + hd_mask_count(hd_ballot(pairs[t].x) & hd_active_mask());
    }
}

void use_collectives(long *out, struct pair *pairs, unsigned char small, size_t n) {
    hd_launch(n, 32) {
        out[0] = hd_warp_reduce(min, hd_warp_inclusive_scan(^, small), n) + hd_mask_count(hd_match_any(pairs[0]));
        out[1] = hd_barrier_count(pairs) + hd_barrier_all(hd_barrier_any(pairs->x));
        pairs[hd_lane()] = hd_block_broadcast(hd_block_broadcast(pairs[1], 0), n);
        pairs->y = hd_block_exclusive_scan(max, pairs->x);
    }
}
