#!/bin/sh
# device.sh CHIP LANES ALGORITHMS ARGUMENT...: a test of tests/device builds for the chip, and passes on the stand-in.
# ALGORITHMS is the folder of algorithms.sh, or - for a test that calls none.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

chip=$1 pinned=$2 algorithms=$3
shift 3
[ "$algorithms" = - ] || set -- "$@" "$algorithms"/*.o
build_for "$chip" "$pinned" -std=c11 -O2 -pthread "$@" -o program
status=0
on "$chip" HEDDLE_STAND_IN_CODE=".:$algorithms" ./program || status=$?
exit $status
