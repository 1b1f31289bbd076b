#!/bin/sh
# Libraries for AArch64 are built and installed below hdcc, and its programs run under qemu.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

[ "$(uname -m)" != aarch64 ] || skip "Here every other test is of AArch64."
if ! command -v aarch64-linux-gnu-gcc >/dev/null || ! command -v qemu-aarch64 >/dev/null; then
    skip "This test needs the cross compiler and qemu-user, which 'make test-aarch64' installs."
fi
toolchain=--toolchain=$checkout/cmake/aarch64-linux-gnu.cmake
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

mkdir -p prefix/bin prefix/lib
cp "$HDCC" prefix/bin
cp -RL "$HEDDLE_BUILD/lib/heddle" prefix/lib
is_refused prefix/bin/hdcc --target=aarch64-linux-gnu -c "$programs/sum.c"
said 'cannot compile kernels for aarch64' 'make aarch64'

succeeds cmake -S "$checkout" -B libraries "$toolchain" "-DHEDDLE_HDCC=$HDCC" -DHEDDLE_TARGETS=cpu,check \
    -DCMAKE_BUILD_TYPE=None "-DHEDDLE_LLVM_CONFIG=$LLVM_BINDIR/llvm-config"
succeeds cmake --build libraries
succeeds cmake --install libraries --prefix "$PWD/prefix/aarch64-linux-gnu"

succeeds cmake -S project -B build "$toolchain" "-DCMAKE_PREFIX_PATH=$PWD/prefix/aarch64-linux-gnu"
succeeds cmake --build build
runs_programs build qemu-aarch64

# These depend most on the calling convention.
for name in capture_locals aggregates array_copies; do
    is_silent prefix/bin/hdcc --target=aarch64-linux-gnu -O2 -D_GNU_SOURCE "-I$tests/support" "$tests/device/$name.c" -o $name
    for device in cpu check; do succeeds env HEDDLE_DEVICE=$device qemu-aarch64 ./$name; done
done

is_refused prefix/bin/hdcc --target=aarch64-linux-gnu -c "$tests/errors/write_struct_parameter.c"
said 'error: this kernel (assigns|writes)'
