#!/bin/sh
# random.sh GENERATOR SEED: a random program prints the same on the stand-in as on the check device, for each kind of
# chip. It is valid at 32 and 64 lanes if the seed leaves 2 when divided by 3, and is no multiple of 13.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

# agrees CHIP LANES
agrees() {
    HEDDLE_DEVICE=check HEDDLE_CHECK_WARP=$2 ./reference >expected
    [ -s expected ] || fail "the program prints nothing"
    on "$1" ./program >actual
    succeeds diff expected actual
}

"$1" --print "$2" >random.c
succeeds hdcc --hd-targets=check --hd-cpu-isa=baseline -w -I"$tests/random" random.c -o reference
build_for gfx90a,gfx942,gfx1100 0 -O2 -w -I"$tests/random" random.c -o program
agrees gfx90a 64
agrees gfx942 64
agrees gfx1100 32
rm ./*.hsaco
build_for gfx1100 64 -O2 -w -I"$tests/random" random.c -o program
agrees gfx1100 64
