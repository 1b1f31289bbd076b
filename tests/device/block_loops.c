// Loops that a whole block runs: over the grid, down a tree and across tiles, with every kind of index.
#include <limits.h>

#include "device.h"

enum { BLOCKS = 3, MOST_THREADS = 128, LONGEST = 4000, TILE = 16 };

static const long lengths[] = {0, 1, 100, 128, 384, 385, 1535, 1536, 1537, LONGEST};

static int *numbers(long n) {
    int *values = ZEROED(int, n);
    for (long i = 0; i < n; i++) values[i] = (int)(scramble((uint64_t)i) % 100);
    return values;
}

// Each thread's hash shows which elements it saw, and in which order.
static void strides_over_the_grid(const int *values, long n, int threads) {
    unsigned *hashes = ZEROED(unsigned, BLOCKS *threads);
    hd_launch(BLOCKS, threads) {
        if (hd_block_idx().x == 1 && hd_thread_idx().x >= 40) continue;
        unsigned hash = 1;
        int i = (int)hd_global_idx().x;
        for (; i + 1 <= n; i += hd_grid_dim().x * hd_block_dim().x) hash = hash * 31 + (unsigned)values[i]; // NOLINT
        hashes[hd_global_idx().x] = hash + (unsigned)i;
    }
    WAIT();
    for (int own = 0; own < BLOCKS * threads; own++) {
        unsigned hash = 1;
        int i = own;
        for (; i < n; i += BLOCKS * threads) hash = hash * 31 + (unsigned)values[i];
        CHECK_EQUAL(hashes[own], own / threads == 1 && own % threads >= 40 ? 0 : hash + (unsigned)i);
    }
    hd_free(hashes);
}

// The index wraps within the block, so its last thread passes the test although earlier ones do not.
static void strides_from(unsigned first, const int *values) {
    int *sums = ZEROED(int, MOST_THREADS);
    hd_launch(1, MOST_THREADS) {
        int sum = 0;
        for (unsigned i = first + (unsigned)hd_thread_idx().x; i < LONGEST; i += MOST_THREADS) sum += values[i];
        sums[hd_thread_idx().x] = sum;
    }
    WAIT();
    for (unsigned t = 0; t < MOST_THREADS; t++) {
        int sum = 0;
        for (unsigned i = first + t; i < LONGEST; i += MOST_THREADS) sum += values[i];
        CHECK_EQUAL(sums[t], sum);
    }
    hd_free(sums);
}

// A running sum reads below the start of shared memory in the lanes that are off, and a tree past its end.
static void scans_and_sums(const int *values, int threads) {
    int *running = ZEROED(int, BLOCKS *threads), *sums = ZEROED(int, BLOCKS);
    hd_launch(BLOCKS, threads, threads * sizeof(int)) {
        volatile int *cells = hd_shared_memory();
        int t = (int)hd_thread_idx().x, count = (int)hd_block_dim().x;
        cells[t] = values[hd_global_idx().x];
        hd_barrier();
        for (int distance = 1; distance < count; distance *= 2) {
            int below = t >= distance ? cells[t - distance] : 0;
            hd_barrier();
            cells[t] += below;
            hd_barrier();
        }
        running[hd_global_idx().x] = cells[t];
        for (int half = MOST_THREADS / 2; half; half /= 2) {
            hd_barrier();
            if (t < half && t + half < count) cells[t] += cells[t + half];
        }
        if (t == 0) sums[hd_block_idx().x] = cells[0];
    }
    WAIT();
    for (int block = 0; block < BLOCKS; block++) {
        int sum = 0, sum_of_sums = 0;
        for (int i = block * threads; i < (block + 1) * threads; i++) {
            sum_of_sums += sum += values[i];
            CHECK_EQUAL(running[i], sum);
        }
        CHECK_EQUAL(sums[block], sum_of_sums);
    }
    hd_free(running);
    hd_free(sums);
}

// Each warp gets to the barrier in another iteration, so they do not agree on the counter.
static void warps_count_apart(int rounds) {
    int *out = ZEROED(int, MOST_THREADS);
    hd_launch(1, MOST_THREADS) {
        for (int round = 0; round < rounds; round++)
            if (round == hd_thread_idx().x / 64) {
                hd_barrier();
                out[hd_thread_idx().x] += round + 1;
            }
    }
    WAIT();
    for (int t = 0; t < MOST_THREADS; t++) CHECK_EQUAL(out[t], t / 64 + 1);
    hd_free(out);
}

static void multiplies_in_tiles(const int *values, int n) {
    float *product = ZEROED(float, n *n);
    hd_launch(hd_dim((n + TILE - 1) / TILE, (n + TILE - 1) / TILE), hd_dim(TILE, TILE)) {
        hd_shared float left[TILE][TILE], right[TILE][TILE];
        int x = (int)hd_thread_idx().x, y = (int)hd_thread_idx().y;
        int column = (int)hd_global_idx().x, row = (int)hd_global_idx().y;
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
            left[y][x] = row < n && start + x < n ? (float)values[row * n + start + x] : 0;
            right[y][x] = start + y < n && column < n ? (float)values[(start + y) * n + column] : 0;
            hd_barrier();
            for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
            hd_barrier();
        }
        if (row < n && column < n) product[row * n + column] = sum;
    }
    WAIT();
    for (int at = 0; at < n * n; at++) {
        int sum = 0;
        for (int k = 0; k < n; k++) sum += values[at / n * n + k] * values[k * n + at % n];
        CHECK_EQUAL(product[at], sum);
    }
    hd_free(product);
}

// In the longer grid, the index is negative as an int, and a warp's quotients differ.
static void divides_an_index(long blocks) {
    enum { THREADS = 1024 };
    int *quotients = ZEROED(int, THREADS);
    hd_launch(blocks, THREADS) {
        if (hd_block_idx().x == blocks - 1) quotients[hd_thread_idx().x] = (int)hd_global_idx().x / 32;
    }
    WAIT();
    for (long t = 0; t < THREADS; t++) CHECK_EQUAL(quotients[t], (int)((blocks - 1) * THREADS + t) / 32);
    hd_free(quotients);
}

int main(void) {
    int *values = numbers(LONGEST);
    for (int threads = MOST_THREADS; threads > 0; threads -= 58) {
        for (long k = 0; k < LENGTH(lengths); k++) strides_over_the_grid(values, lengths[k], threads);
        scans_and_sums(values, threads);
    }
    strides_from(5, values);
    strides_from(UINT_MAX - 40, values);
    if (device_is("cpu")) warps_count_apart(3);
    multiplies_in_tiles(values, TILE);
    multiplies_in_tiles(values, 2 * TILE - 3);
    divides_an_index(BLOCKS);
    if (device_is("cpu")) divides_an_index((1 << 21) + 1);
    hd_free(values);
    return verdict();
}
