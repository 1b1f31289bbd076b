#!/bin/sh
# random.sh GENERATOR CHIP LANES SEED: a random program prints the same on the stand-in as on the check device. It is
# valid at 32 and 64 lanes if the seed leaves 2 when divided by 3, and is no multiple of 13.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

"$1" --print "$4" >random.c
case $2-$3 in gfx9* | *-64) width=64 ;; *) width=32 ;; esac
succeeds hdcc --hd-targets=check --hd-cpu-isa=baseline -w -I"$tests/random" random.c -o reference
HEDDLE_DEVICE=check HEDDLE_CHECK_WARP=$width ./reference >expected
[ -s expected ] || fail "the program prints nothing"
build_for "$2" "$3" -O2 -w -I"$tests/random" random.c -o program
on "$2" ./program >actual
succeeds diff expected actual
