#!/bin/sh
# The same inputs give the same bytes: again, in another folder, and with another TMPDIR.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

for folder in one "the other"; do
    mkdir -p "$folder/temporary"
    cd "$folder"
    cp "$programs/sanitized.c" kernels.c
    cp "$programs/host_loops.c" plain.c
    export TMPDIR="$PWD/temporary"
    is_silent hdcc -O2 -c plain.c kernels.c --hd-cpu-isa=baseline
    cp "$programs/sum.c" .
    is_silent hdcc -O1 -g "-ffile-prefix-map=$PWD=." plain.c sum.c -o program
    is_silent quick_hdcc -S -emit-llvm sum.c
    is_silent quick_hdcc -O2 -flto=thin -c sum.c
    cd ..
done
is_silent diff -r one "the other"
prints 4950 one/program
