#!/bin/sh
# An installed prefix works after it has been moved, through pkg-config and with hdcc as CMake's compiler.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

succeeds cmake --install "$HEDDLE_BUILD" --prefix "$PWD/first"
if grep -rIl -e "$PWD/first" -e "$HEDDLE_BUILD" -e "$checkout/include" first >"$work/said"; then
    fail "an installed file names a folder that may go away"
fi
prefix="$PWD/déjà vu"
mv first "$prefix"

libraries_of() { ldd "$1" | sed -n 's/.*\(libLLVM\|libglib\).* => \(.*\) (.*/\2/p' | xargs -d '\n' realpath; }
prints "$(libraries_of "$HDCC")" libraries_of "$prefix/bin/hdcc"

succeeds sh "$tests/manual/links.sh" "$prefix/share/doc/heddle"
is_silent "$prefix/bin/hdcc" -fsyntax-only "$prefix/share/doc/heddle/examples/heat.c"

builds_project with_hdcc "-DCMAKE_C_COMPILER=$prefix/bin/hdcc" -DIS_HDCC=ON "-DCMAKE_PREFIX_PATH=$prefix"
prints "14850 34" env HEDDLE_DEVICE=check with_hdcc/app

# pkgconf escapes its answers for a shell. The older pkg-config, which has no --about, cannot take a space.
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
if ! pkg-config --about >/dev/null 2>&1; then ln -s "$prefix" link && PKG_CONFIG_PATH=$PWD/link/lib/pkgconfig; fi
flags=$(pkg-config --cflags --libs heddle)
eval "succeeds \"\$CC\" project/without_kernels.c $flags -o plain"
prints "4950 1" ./plain
eval "succeeds $(pkg-config --variable=hdcc heddle) -c \"\$programs/sum.c\""
eval "succeeds \"\$CC\" sum.o $flags -o sum"
prints 4950 ./sum
succeeds "$LLVM_BINDIR/llvm-readelf" --dynamic sum
said 'NEEDED.*\[libheddle\.so\.0\]'

is_refused cmake -S project -B with_hdcc -DWANTED_VERSION=1.0
said 'requested version "1.0"'

# LLVM's programs beside hdcc come before those that it was built with.
printf '#!/bin/sh\necho "the clang beside hdcc"\n' >"$prefix/bin/clang-22"
chmod +x "$prefix/bin/clang-22"
succeeds "$prefix/bin/hdcc" --version
said 'the clang beside hdcc'
