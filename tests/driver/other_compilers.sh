#!/bin/sh
# Without hdcc, the runtime, the algorithms and arrays work from C and C++, and a kernel is an error that names hdcc.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

[ -n "$CXX" ] || skip "This test needs a C++ compiler."

# check COMPILER FLAG...
check() {
    for name in algorithm_mixed_types array_copies; do
        succeeds "$@" "-I$tests/support" "$tests/device/$name.c" -xnone "$HEDDLE_LIBRARY" -pthread -ldl -lm -o $name
        succeeds ./$name
    done

    for kernel in 'hd_for(i, 4) p[i] = 0;' 'hd_launch(1, 1) *p = 0;' '*p = hd_eval(1);'; do
        printf '#include <heddle.h>\nvoid clear(int *p) { %s }\n' "$kernel" >kernel.c
        is_refused "$@" -c kernel.c
        said 'error.*hdcc'
    done
}

check "$CC" -xc "-I$HEDDLE_INCLUDE"
check "$CXX" -xc++ "-I$HEDDLE_INCLUDE"
