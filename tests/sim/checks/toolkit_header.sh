#!/bin/sh
# toolkit_header.sh COMPILER FLAG... compiles the driver against the toolkit's cuda.h in place of its own declarations.
set -eu
include=${CUDA_HOME:-/usr/local/cuda}/include
if ! grep -qs '^#define CUDA_VERSION 1[3-9]' "$include/cuda.h"; then
    echo "This test needs the cuda.h of CUDA 13, which is not in $include. CUDA_HOME names another toolkit."
    exit 77
fi
sim=$(dirname "$0")/..
exec "$@" -fsyntax-only -Wmissing-prototypes -Werror -D_GNU_SOURCE -DSIM_TOOLKIT_HEADER -isystem "$include" -I"$sim" \
    "$sim"/driver/*.c
