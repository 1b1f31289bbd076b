#!/bin/sh
# algorithms.sh CHIP FOLDER: builds the algorithms for the chip into FOLDER, with their twins. Those that are for the cpu
# alone come from the library.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

sources=$tests/../src/algorithms
rm -rf "$2"
for part in . gpu; do
    mkdir -p "$2" "$work/$part/objects"
    cd "$work/$part/objects"
    if [ $part = gpu ]; then only=--hd-impl-for-gpus; else only=; fi
    build_for "$1" 0 -O2 --hd-impl-library $only -c "$sources/$part"/*.c
    for file in *.o *.hsaco *.so *.kernels; do mv "$file" "$2/${only:+gpu-}$file"; done
done
