// The warp size and the mask helpers work anywhere, and an hd_for that is only called from another draws no warning.
#include <heddle.h>

static long row_sum(long n) {
    long sum = 0;
    hd_reduce(+, sum) hd_for(i, n) sum += hd_mask_count(5) + hd_mask_first(1) + (hd_warp_size() < 1);
    return sum;
}

int main(void) {
    long total = 0;
    hd_reduce(+, total) hd_for(j, 4) total += row_sum(j);
    return total != 12;
}
