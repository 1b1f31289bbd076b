#!/bin/sh
# Kernels in a static archive survive the removal of unused sections and symbols.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

set -- -O2 -ffunction-sections -fdata-sections -c "$programs/part.c"
is_silent hdcc "$@" -DPART=first_part -DFACTOR=2 -o first.o
is_silent hdcc "$@" -DPART=second_part -DFACTOR=3 -o second.o
is_silent hdcc "$@" -DPART=unused_part -DFACTOR=4 -o unused.o
succeeds ar rcs libparts.a first.o second.o unused.o

for linker in bfd lld; do
    is_silent hdcc -fuse-ld=$linker "$programs/two_parts.c" -L. -lparts -Wl,--gc-sections -s -o program
    prints "90 135" ./program
done

# A program that another compiler links needs only the runtime.
succeeds "$CC" "$programs/two_parts.c" libparts.a "$HEDDLE_LIBRARY" -Wl,--gc-sections -pthread -ldl -lm -o program
prints "90 135" ./program
