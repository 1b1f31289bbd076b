#!/bin/sh
# A built program reads its settings without regard to case and spaces, and never falls back.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

succeeds hdcc --hd-targets=cpu "$programs/sum.c" -o sum

prints 4950 env HEDDLE_DEVICE=" CPU " HEDDLE_CPU_ISA=" Baseline " HEDDLE_THREADS=" 3 " ./sum
is_refused env HEDDLE_DEVICE=abacus ./sum
said '^heddle: ' abacus cpu
is_refused env HEDDLE_DEVICE=cuda:99 ./sum
said '^heddle: .*cuda'
did_not_say 4950
is_refused env HEDDLE_DEVICE=cpu HEDDLE_CPU_ISA=abacus ./sum
said abacus baseline
