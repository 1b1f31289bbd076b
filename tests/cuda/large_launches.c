// Launches beyond the hardware's plain limits: of the grid, of shared memory and of parameters.
#include "cuda_test.h"

enum { BEYOND = 65535 + 3 };

static void tall_grids(void) {
    int *seen = ZEROED(int, BEYOND);
    hd_launch(hd_dim(1, BEYOND), 1) seen[hd_block_idx().y] += hd_grid_dim().y == BEYOND;
    hd_launch(hd_dim(1, 1, BEYOND), 1) seen[hd_block_idx().z] += 2;
    WAIT();
    for (long k = 0; k < BEYOND; k++) CHECK_EQUAL(seen[k], 3);
    hd_free(seen);
}

// Too much for the simulator: millions of threads.
static void tall_nests_and_reductions(void) {
    enum { ROWS = 2 * BEYOND, COLUMNS = 128 };
    unsigned char *seen = hd_malloc(ROWS * COLUMNS);
    hd_memset(seen, 0, ROWS * COLUMNS);
    hd_for(j, ROWS)
        hd_for(i, COLUMNS) seen[j * COLUMNS + i]++;
    hd_for(k, BEYOND)
        hd_for(j, 2)
            hd_for(i, COLUMNS) seen[(k * 2 + j) * COLUMNS + i]++;
    CHECK_EQUAL(hd_count(seen, ROWS * COLUMNS, 2), ROWS * COLUMNS);
    hd_free(seen);

    // Threads that end apart each leave their result in a slot.
    long bins[16] = {0};
    hd_reduce(+, bins) hd_launch(hd_dim(1, BEYOND), 64) {
        if (hd_thread_idx().x >= 48) continue;
        hd_barrier();
        bins[hd_thread_idx().x % 16] += hd_block_idx().y;
    }
    for (int k = 0; k < 16; k++) CHECK_EQUAL(bins[k], 3L * BEYOND * (BEYOND - 1) / 2);
}

static void all_the_shared_memory(void) {
    long most = (long)hd_device_info(hd_current_device())->shared_bytes;
    const long sizes[] = {1024, 47 << 10, 48 << 10, most};
    for (long k = 0; k < LENGTH(sizes); k++) {
        long bytes = sizes[k], total = 0;
        hd_reduce(+, total) hd_launch(2, 64, bytes) {
            char *last = (char *)hd_shared_memory() + bytes - 64;
            last[hd_thread_idx().x] = (char)hd_thread_idx().x;
            hd_barrier();
            total += last[63 - hd_thread_idx().x];
        }
        CHECK_EQUAL(total, 63 * 64);
    }
}

// Each launch sees the array as it was then, though the host runs far ahead.
static void arguments_in_a_buffer(void) {
    enum { ROUNDS = 40, WORDS = 7000 };
    long table[WORDS], *out = ZEROED(long, 2 * ROUNDS);
    keep_queue_busy();
    for (long round = 0; round < ROUNDS; round++) {
        for (long k = 0; k < WORDS; k++) table[k] = round + k;
        hd_for(i, 2) out[2 * round + i] = table[i * (WORDS - 1)];
    }
    WAIT();
    for (long k = 0; k < 2 * ROUNDS; k++) CHECK_EQUAL(out[k], k / 2 + k % 2 * (WORDS - 1));
    hd_free(out);
}

int main(void) {
    tall_grids();
    if (!is_simulated()) tall_nests_and_reductions();
    all_the_shared_memory();
    arguments_in_a_buffer();
    return verdict();
}
