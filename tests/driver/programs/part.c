// Built several times, into functions whose kernels differ only in FACTOR.
#include <heddle.h>

#ifndef PART
#define PART part
#endif
#ifndef FACTOR
#define FACTOR 1
#endif

static long factor = FACTOR;

__attribute__((noinline)) static long scale(long x) { return x * (factor + FACTOR) / 2; }

long PART(void) {
    long total = 0;
    hd_reduce(+, total) hd_for(i, 10) total += scale(i);
    return total;
}
