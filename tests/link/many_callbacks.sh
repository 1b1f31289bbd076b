#!/bin/sh
# A call that may lead to hundreds of functions takes the cpu target's shortest pipeline, and each lane gets its own.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

{
    seq 450 | sed 's/.*/static long times&(long x) { return x * &; }/'
    echo "long (*const steps[])(long) = {$(seq 450 | sed 's/.*/times&,/')};"
} >steps.c
cat >main.c <<'END'
#include <heddle.h>
#include <stdio.h>
extern long (*const steps[])(long);
int main(void) {
    long total = 0, expected = 0;
    hd_reduce(+, total) hd_for(i, 1001) total += steps[i * 7 % 450](i);
    for (long i = 0; i < 1001; i++) expected += (i * 7 % 450 + 1) * i;
    printf("%ld\n", total - expected);
}
END
is_silent hdcc --hd-targets=cpu --hd-cpu-isa=avx2 -O1 main.c steps.c -o program
for isa in avx2 baseline; do HEDDLE_CPU_ISA=$isa prints 0 ./program; done
