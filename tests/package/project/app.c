#include <heddle.h>
#include <stdio.h>

#include "scale.h"

#ifndef FORMAT
#define FORMAT "The definitions of the target were lost. %ld %ld\n"
#endif

// In another file, so that the kernel is finished at the link.
int is_small(long n);

int main(void) {
    long n = 100, *x = hd_new(long, n), small = 0;
    hd_for(i, n) x[i] = i;
    hd_reduce(+, small) hd_for(i, n) small += is_small(x[i]);
    if (scale(x, n) != hd_default_queue(hd_current_device())) puts("The library has a runtime of its own.");
    printf(FORMAT, (long)hd_sum(x, n), small);
    hd_free(x);
}
