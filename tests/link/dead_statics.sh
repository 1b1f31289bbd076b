#!/bin/sh
# As with cc, a static function that the optimiser drops may name what does not exist. Kernels can still call one.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >steps.c <<'END'
typedef int step(int);
int missing(int);
step *hook;
static int is_enabled(void) { return 0; }
static int unwanted(int x) { return missing(x); }
static int twice(int x) { return 2 * x; }
static int squared(int x) { return x * x; }
static int negated(int x) { return -x; }
static step *const steps[] = {twice, squared};
int both(int x) {
    int total = 0;
    for (int k = 0; k < 2; k++) total += steps[k](x);
    return total;
}
step *chosen(void) {
    if (is_enabled()) hook = unwanted;
    return negated;
}
END
cat >main.c <<'END'
#include <heddle.h>
#include <stdio.h>
int both(int), (*chosen(void))(int);
int main(void) {
    int (*from_host)(int) = chosen(), (*from_kernel)(int) = hd_eval(chosen());
    printf("%d %d\n", hd_eval(from_host(both(5))), from_kernel(3));
}
END
is_silent quick_hdcc -O2 -c main.c steps.c
succeeds nm steps.o
did_not_say ' missing$' ' twice$'
for linker in bfd lld; do
    is_silent hdcc -B"$LLVM_BINDIR" -fuse-ld=$linker main.o steps.o -o program
    prints "-35 -3" ./program
done
