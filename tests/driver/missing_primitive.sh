#!/bin/sh
# A target whose device library lacks a primitive builds nothing, even for kernels that do not use it.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

installed=$(dirname "$HDCC")/..
mkdir -p copy/bin copy/lib
cp "$HDCC" copy/bin
cp -RL "$installed/include" copy
cp -R "$installed/lib/heddle" copy/lib
succeeds copy/bin/hdcc -c "$programs/stencil.c" -o whole.o

"$LLVM_BINDIR/llvm-extract" --delete --func=hd_impl_warp_idx "$installed/lib/heddle/cpu.bc" -o copy/lib/heddle/cpu.bc
is_refused copy/bin/hdcc -c "$programs/stencil.c" -o lacking.o
said "target 'cpu' lacks the device primitive 'hd_impl_warp_idx'"
[ ! -e lacking.o ] || fail "an object was left"
