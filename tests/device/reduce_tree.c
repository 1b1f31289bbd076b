// A floating-point reduction combines in the documented order, whatever shape a device gives the work.
#include <math.h>

#include "device.h"

enum { GROUP = 32, BINS = 20 };

static float term(long i) { return (float)((int64_t)scramble(i) >> 40) * (float)(1 << scramble(~i) % 20); }

static float fold_halves(float *values, long count) {
    for (long half = GROUP / 2; half; half /= 2) {
        for (long k = 0; k + half < count; k++) values[k] += values[k + half];
        if (count > half) count = half;
    }
    return values[0];
}

static float fold_pairs(float *values, long count) {
    for (long gap = 1; gap < count; gap *= 2)
        for (long k = 0; k + gap < count; k += 2 * gap) values[k] += values[k + gap];
    return values[0];
}

static float sum_of_launch(const float *x, long blocks, long threads) {
    float *by_block = calloc(blocks, sizeof *by_block), values[1024], by_group[GROUP] = {0};
    for (long block = 0; block < blocks; block++) {
        memcpy(values, x + block * threads, threads * sizeof *x);
        for (long first = 0; first < threads; first += GROUP)
            by_group[first / GROUP] = fold_halves(values + first, threads - first < GROUP ? threads - first : GROUP);
        by_block[block] = fold_pairs(by_group, (threads + GROUP - 1) / GROUP);
    }
    float total = fold_pairs(by_block, blocks);
    free(by_block);
    return total;
}

static float sum_of_rows(const float *x, long rows, long columns) {
    long per_row = (columns + GROUP - 1) / GROUP, strips = rows * per_row;
    int shift = (int)fmax(fmin(ilogb((double)strips) >> 1, 8) - 1, 0);
    long tiles = ((strips - 1) >> shift) + 1;
    float (*lanes)[GROUP] = calloc(tiles, sizeof *lanes), *by_tile = calloc(tiles, sizeof *by_tile);
    for (long j = 0; j < rows; j++)
        for (long i = 0; i < columns; i++) lanes[(j * per_row + i / GROUP) >> shift][i % GROUP] += x[j * columns + i];
    for (long tile = 0; tile < tiles; tile++) by_tile[tile] = fold_halves(lanes[tile], GROUP);
    float total = fold_pairs(by_tile, tiles);
    free(lanes);
    free(by_tile);
    return total;
}

#define CHECK_SUM(total, expected) CHECK_SAME(&(total), &(float){1 + (expected)}, 1)

static void loops(const float *x, long rows, long columns) {
    check_context("%ld rows of %ld", rows, columns);
    float flat = 1, nested = 1;
    hd_reduce(+, flat) hd_for(i, rows * columns) flat += x[i];
    hd_reduce(+, nested) hd_for(k, 1) hd_for(j, rows) hd_for(i, columns) nested += x[j * columns + i + k];
    CHECK_SUM(flat, sum_of_rows(x, 1, rows * columns));
    CHECK_SUM(nested, sum_of_rows(x, rows, columns));
}

static long rank(void) { return hd_thread_idx().y * hd_block_dim().x + hd_thread_idx().x; }
static long block_size(void) { return hd_block_dim().x * hd_block_dim().y; }
static long place(void) { return (hd_block_idx().y * hd_grid_dim().x + hd_block_idx().x) * block_size() + rank(); }

static float by_way_of_shared_memory(const float *x) {
    hd_shared float mirrored[1024];
    mirrored[block_size() - 1 - rank()] = x[place() - rank() + block_size() - 1 - rank()];
    hd_barrier();
    return mirrored[rank()];
}

// A GPU ends a reduction in one way if all threads reach every barrier, and in another if some finish first.
static void launches(const float *x, hd_dim3 grid, hd_dim3 block) {
    check_context("%ld by %ld blocks of %ld by %ld", grid.x, grid.y, block.x, block.y);
    float expected = sum_of_launch(x, grid.x * grid.y, block.x * block.y);
    float plain = 1, after_barrier = 1, finishing_early = 1, bins[BINS] = {[3] = 1};
    long voters = 0;
    hd_reduce(+, plain) hd_reduce(+, voters) hd_launch(grid, block) {
        plain += x[place()];
        int count = hd_mask_count(hd_active_mask());
        voters += hd_lane() ? 0 : count;
    }
    hd_reduce(+, after_barrier) hd_launch(grid, block) after_barrier += by_way_of_shared_memory(x);
    hd_reduce(+, finishing_early) hd_launch(grid, block) {
        if (rank() % 3 == 1) {
            finishing_early += x[place()];
            continue;
        }
        hd_barrier();
        if (hd_warp_all(rank() % 3 != 1)) finishing_early += x[place()];
    }
    hd_reduce(+, bins) hd_launch(grid, block) bins[3] += x[place()];
    CHECK_SUM(plain, expected);
    CHECK_EQUAL(voters, grid.x * grid.y * block.x * block.y);
    CHECK_SUM(after_barrier, expected);
    CHECK_SUM(finishing_early, expected);
    CHECK_SUM(bins[3], expected);
}

int main(void) {
    enum { N = 300000 };
    float *x = ZEROED(float, N);
    for (long i = 0; i < N; i++) x[i] = term(i);
    const long shapes[][2] = {{1, 1}, {1, 33}, {7, 100}, {2999, 3}, {3, 99991}};
    for (long k = 0; k < LENGTH(shapes); k++) loops(x, shapes[k][0], shapes[k][1]);
    launches(x, hd_dim(1, 1), hd_dim(1, 1));
    launches(x, hd_dim(1100, 1), hd_dim(7, 1));
    launches(x, hd_dim(7, 5), hd_dim(16, 6));
    launches(x, hd_dim(3, 1), hd_dim(1000, 1));
    launches(x, hd_dim(2, 2), hd_dim(32, 32));
    hd_free(x);
    return verdict();
}
