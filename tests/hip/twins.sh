#!/bin/sh
# twins.sh LANES: checks the metadata of each code object that --hd-save-temps has left here, and makes its twin for the
# stand-in: NAME.so, the IR that it came from built for the host, and NAME.kernels, a line of its metadata for each kernel.
# LANES is the pinned warp size, or 0.
set -eu
here=$(dirname "$0")

for object in *.hsaco; do
    stem=${object%.hsaco}
    chip=${stem##*.} lanes=$1
    if [ "$lanes" = 0 ]; then case $chip in gfx9*) lanes=64 ;; *) lanes=32 ;; esac fi
    "$LLVM_BINDIR/llvm-readelf" --file-header --notes "$object" |
        awk -v chip="$chip" -v lanes="$lanes" -v object="$object" -f "$here/metadata.awk" >"$stem.kernels"
    sed -E -f "$here/twin.sed" "$stem.ll" |
        "$LLVM_BINDIR/clang" -x ir - -x none -w -fPIC -shared -Xclang -disable-llvm-passes "$STAND_IN" -lm -latomic \
            -o "$stem.so"
done
