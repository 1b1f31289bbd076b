#!/bin/sh
# device.sh CHIPS LANES ARGUMENT...: a test of tests/device builds for all the chips at once, and passes on each.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

all=$1 pinned=$2
shift 2
export HEDDLE_CACHE="$ALGORITHMS/cache"
build_for "$all" "$pinned" -std=c11 -O2 -pthread "$@" -o program
for chip in $(echo "$all" | tr , ' '); do
    echo "On $chip:"
    on "$chip" ./program
done
