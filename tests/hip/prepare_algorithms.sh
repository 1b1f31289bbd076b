#!/bin/sh
# prepare_algorithms.sh CHIP FOLDER [NAME]: compiles the sources of the algorithms, or those called NAME.c, and leaves
# their code objects and twins in FOLDER. The stand-in goes by the bytes, so it runs what a link has generated only if
# that is the same code.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

rm -rf "$2"
mkdir -p "$2"
for part in . gpu; do
    # shellcheck disable=SC2086 # a pattern
    build_for "$1" 0 -O2 -fPIC -fvisibility=hidden --hd-impl-library --hd-impl-for-gpus -c \
        "$tests/../src/algorithms/$part"/${3:-*}.c
    for file in *.hsaco *.so *.kernels; do mv "$file" "$2/${part#.}-$file"; done
done
