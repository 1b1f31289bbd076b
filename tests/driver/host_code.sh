#!/bin/sh
# A file without kernels gets clang's machine code, and what the code generator finds is reported in any file.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

code() { "$LLVM_BINDIR/llvm-objdump" -d --no-leading-addr --disassemble-symbols=sum_of_squares,sum_in_order,add_four "$1" | tail -n +3; }

for flags in -O0 -O -Os -Oz "-O2 -g" "-O3 -ffast-math -ffunction-sections" "-O2 -fno-vectorize -fno-unroll-loops"; do
    # shellcheck disable=SC2086 # several flags
    is_silent "$LLVM_BINDIR/clang" $flags -c "$programs/host_loops.c" -o expected.o
    # shellcheck disable=SC2086
    is_silent hdcc $flags -c "$programs/host_loops.c" -o found.o
    prints "$(code expected.o)" code found.o
    said sum_of_squares
done

succeeds hdcc -v -O2 -c "$programs/host_loops.c"
[ "$(grep -c -- ' -cc1 -triple ' "$work/said")" -eq 1 ] || fail "clang should run once"

cat >forbidden.c <<'END'
#include <heddle.h>
__attribute__((error("not this one"))) void forbidden(void);
void call(void) { ONLY forbidden(); }
END
is_refused hdcc -DONLY= -c forbidden.c
said '^forbidden\.c:3:.*error.*not this one'
is_refused hdcc -DONLY=hd_host_only -c forbidden.c
said "error: call to 'forbidden'.*not this one"
did_not_say "$TMPDIR"
