// Prints the sum of the numbers below COUNT.
#include <heddle.h>
#include <stdio.h>

#ifndef COUNT
#define COUNT 100
#endif

int main(void) {
    long total = 0;
    hd_reduce(+, total) hd_for(i, COUNT) total += i;
    printf("%ld\n", total);
}
