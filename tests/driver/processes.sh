#!/bin/sh
# A file with enough kernels is compiled in several processes, and still gives one object, the same each time.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

export HEDDLE_DEVICE=cpu HEDDLE_TARGETS=cpu
cat >tables.c <<'END'
#include <heddle.h>
#include <stdio.h>
static const long squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
#define STEP hd_for(i, n) sums[i] += squares[(i + __COUNTER__) % 8] * *places[i];
int main(int count, char **words) {
    long n = count * 8, *sums = hd_new(long, n);
    const long **places = hd_new(const long *, n);
    hd_for(i, n) places[i] = &squares[i], sums[i] = 0;
    STEP STEP STEP STEP STEP STEP STEP STEP
    printf("%ld %ld\n", hd_eval(sums[3]), hd_eval(places[5] - squares));
    hd_free(sums), hd_free(places);
}
END
is_silent hdcc -c tables.c -o first.o
is_silent hdcc -c tables.c -o second.o
cmp first.o second.o
"$LLVM_BINDIR/llvm-nm" first.o | grep -q ' W main\.kernel\.'
is_silent "$CC" first.o "$HEDDLE_LIBRARY" -lm -pthread -o program
prints "1260 5" ./program
prints "1260 5" env HEDDLE_CPU_ISA=baseline ./program
is_silent hdcc -shared -fPIC -g tables.c -o library.so
