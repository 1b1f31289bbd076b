#!/bin/sh
# --hd-cpu-isa leaves out the wider copies of each kernel, and the program still runs on any processor.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

[ "$(uname -m)" = x86_64 ] || exit 77
export HEDDLE_DEVICE=cpu HEDDLE_TARGETS=cpu

copies() {
    "$LLVM_BINDIR/llvm-nm" program.o | sed -n 's/.*\.kernel\.[0-9]*\.\([a-z0-9]*\)$/\1/p' | sort -u | xargs
}

has_copies() {
    is_silent hdcc "--hd-cpu-isa=$1" -c "$programs/warp_size.c" -o program.o
    is_silent hdcc program.o -o program
    prints "$2" copies
    prints "pinned 0, most 64, host 32, device 32" ./program
    rm program program.o
}

has_copies baseline "baseline"
has_copies " AVX2 " "avx2 baseline"

for name in sse2 ""; do
    is_refused hdcc "--hd-cpu-isa=$name" -c "$programs/warp_size.c"
    said hd-cpu-isa avx512 avx2 baseline
done
folder_holds ""
