#!/bin/sh
# The scalar copy of a kernel has no gathers, even where LLVM vectorises a loop inside it.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

[ "$(uname -m)" = x86_64 ] || skip "This test is about x86-64."
cat >rows.c <<'END'
#include <heddle.h>

void multiply(double *out, const int *starts, const int *columns, const double *values, const double *x, long n) {
    hd_for(row, n) {
        double sums[4] = {0};
        long k = starts[row], end = starts[row + 1];
        for (; k + 4 <= end; k += 4)
            for (int j = 0; j < 4; j++) sums[j] += values[k + j] * x[columns[k + j]];
        for (; k < end; k++) sums[0] += values[k] * x[columns[k]];
        out[row] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
}
END
is_silent hdcc -O2 --hd-targets=cpu --hd-cpu-isa=avx2 -c rows.c
"$LLVM_BINDIR/llvm-objdump" -d rows.o >code
succeeds sed -n '/\.scalar.*>:$/,/^$/p' code
said vfmadd
did_not_say gather
