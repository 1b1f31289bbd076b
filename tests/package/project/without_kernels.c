#include <heddle.h>
#include <stdio.h>

int main(void) {
    long n = 100, *x = hd_new(long, n);
    hd_iota(x, n, 0);
    hd_reverse(x, n);
    hd_sort(x, n);
    printf("%ld %ld\n", (long)hd_sum(x, n), hd_find(x, n, 1));
    hd_free(x);
}
