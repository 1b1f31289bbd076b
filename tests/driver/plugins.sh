#!/bin/sh
# Plug-ins with equal file and function names each run their own kernels, however they come and go.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

for factor in 2 3; do
    mkdir $factor
    is_silent hdcc -O2 -fPIC -shared -DFACTOR=$factor "$programs/part.c" -o $factor/plugin.so
done

# One loader has no runtime of its own, and the other has started it.
succeeds "$CC" "$programs/loader.c" -ldl -o loader
is_silent hdcc -DHAS_KERNEL -rdynamic "$programs/loader.c" -ldl -o loader_with_kernel
for loader in ./loader ./loader_with_kernel; do
    prints "90 135 90 135 90 135 135 " $loader 2/plugin.so 3/plugin.so
done
