// Sums a hundred numbers, after the mistake that its argument names.
#include <heddle.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *mistake = argc > 1 ? argv[1] : "";
    long n = 100, extra = strcmp(mistake, "overrun") == 0, total = 0, *values = hd_new(long, n);
    hd_for(i, n + extra) memcpy(&values[i], &i, sizeof i);         // overruns
    if (strcmp(mistake, "touch") == 0) printf("%ld\n", values[3]); // touches
    hd_reduce(+, total) hd_launch(1, n) total += hd_shfl_xor(values[hd_thread_idx().x], 1);
    printf("%ld %d\n", total, hd_warp_size());
    hd_free(values);
    return 0;
}
