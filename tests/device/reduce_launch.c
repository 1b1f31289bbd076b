// Reductions over hd_launch do not depend on the shape of the blocks.
#include "device.h"

static long larger(long a, long b) { return a > b ? a : b; }

static void threads_past_the_end_finish_early(long n, long block) {
    float ones = 0;
    long last = -1;
    int residues[3] = {0};
    hd_reduce(+, ones) hd_reduce_with(larger, -1, last) hd_reduce(+, residues)
        hd_launch((n + block - 1) / block, block) {
        long i = hd_global_idx().x;
        if (i >= n) continue;
        ones += 1;
        last = larger(last, i);
        residues[i % 3]++;
    }
    check_context("%ld in blocks of %ld", n, block);
    CHECK_EQUAL(ones, n);
    CHECK_EQUAL(last, n - 1);
    for (int k = 0; k < 3; k++) CHECK_EQUAL(residues[k], (n + 2 - k) / 3);
}

static void partials_live_across_barriers(long n, long block) {
    long total = 5;
    hd_reduce(+, total) hd_launch(hd_dim(2, 3), block) {
        hd_shared long from_first;
        long t = hd_thread_idx().x;
        for (long i = t; i < n; i += block) total += 1;
        if (t == 0) from_first = 1000;
        if (t % 2) continue;
        hd_barrier();
        total += from_first;
    }
    CHECK_EQUAL(total, 5 + 6 * (n + (block + 1) / 2 * 1000));
}

int main(void) {
    static const long lengths[] = {1, 0, 31, 33, 1000, 20001}, blocks[] = {1, 7, 33, 96, 1024};
    for (long k = 0; k < LENGTH(lengths); k++)
        for (long b = 0; b < LENGTH(blocks); b++) {
            threads_past_the_end_finish_early(lengths[k], blocks[b]);
            partials_live_across_barriers(lengths[k], blocks[b]);
        }
    return verdict();
}
