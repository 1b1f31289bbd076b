#!/bin/sh
# --hd-targets and HEDDLE_TARGETS choose what is built.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

sum=$programs/sum.c

is_silent hdcc --hd-targets=cpu "$sum" -o sum
prints 4950 ./sum
is_silent hdcc "--hd-targets= CPU , cpu " -c "$sum"
is_silent env HEDDLE_TARGETS=" Cpu " "$HDCC" -c "$sum"
is_silent env HEDDLE_TARGETS=abacus "$HDCC" --hd-targets=cpu -c "$sum"
rm sum sum.o

is_refused hdcc --hd-targets=cpu,abacus -c "$sum"
said abacus cpu
is_refused env HEDDLE_TARGETS=abacus "$HDCC" -c "$sum"
said abacus cpu

# A target that is named is never silently left out.
is_refused hdcc --hd-targets=hip:gfx90a --hd-warp-size=8 -c "$sum"
said 'error.*hip'

is_refused hdcc --hd-abacus -c "$sum"
said --hd-abacus
folder_holds ""
