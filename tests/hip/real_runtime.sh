#!/bin/sh
# real_runtime.sh FOLDER: AMD's own library has every symbol that the back end asks for, and is started.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

[ -e "$1/libamdhip64.so.6" ] || skip "This test needs the runtime that 'scripts/install-peers hip' installs."
succeeds env LD_LIBRARY_PATH="$1" "$(dirname "$HDCC")/heddle-info"
said '^hip:0: |^hip: unavailable: the HIP driver did not start: it finds no GPU'
