#!/bin/sh
# Kernels run inside parallel regions, and what they cannot capture there is refused.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

[ -f "$LIBOMP" ] || skip "This test needs LLVM's OpenMP runtime, which 'scripts/install-peers openmp' installs."
export LIBRARY_PATH="${LIBOMP%/*}" LD_LIBRARY_PATH="${LIBOMP%/*}"

for level in -O0 "-O2 -g"; do
    # shellcheck disable=SC2086 # several flags
    is_silent hdcc --hd-targets=check --hd-cpu-isa=baseline $level -fopenmp "$programs/openmp.c" -o openmp
    for device in cpu check; do prints "162 45" env HEDDLE_DEVICE=$device ./openmp; done
done

# refused CONSTRUCT EXPRESSION FLAG
refused() {
    printf '#include <heddle.h>\nvoid f(int n) {\nint sized[n];\n#pragma omp %s\n{ int x = hd_eval(%s); }\n}\n' "$1" "$2" >wrong.c
    is_refused hdcc "$3" -fopenmp -c wrong.c
}

for flag in -O0 -O2; do
    refused parallel 'sized[1]' $flag
    said "^wrong\.c:5:.*'sized'.*variable-length"
done
for sharing in shared firstprivate; do
    refused "task $sharing(n)" n -O0
    said '^wrong\.c:5:.*OpenMP task' 'copy it'
done
