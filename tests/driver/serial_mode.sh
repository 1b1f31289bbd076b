#!/bin/sh
# With HEDDLE_SERIAL the header stands alone, and a block of several threads is a run-time error.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

set -- -DHEDDLE_SERIAL "-I$HEDDLE_INCLUDE"

is_silent "$CC" "$@" "$programs/sum.c" -o sum
prints 4950 ./sum
is_silent "$CC" "$@" "$programs/warp_size.c" -o warp_size
succeeds ./warp_size
said 'host 1, device 1$'

is_silent "$CC" "$@" "$programs/sanitized.c" -o blocks
is_refused ./blocks
said "^heddle: .*sanitized\.c:$(line_of "$programs/sanitized.c" hd_launch): .*HEDDLE_SERIAL"
