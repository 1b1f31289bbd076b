#include <heddle.h>

void add_up(float *sums, int *counts, long bins) {
    hd_reduce_into(+, sums, bins) hd_reduce_into(+, counts, bins) hd_for(i, 10) { // error: only one
        sums[i % bins] += 2;
        counts[i % bins] += 1;
    }
}
