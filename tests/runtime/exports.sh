#!/bin/sh
# Usage: exports.sh NM SHARED_LIBRARY ARCHIVE
# Both libraries define every function that the headers declare, and no name that does not start with hd_, or
# with hd. as those of compiled kernels do.
set -eu
include=$(dirname "$0")/../../include/heddle
declared=$(sed -n 's/^HD_API [^(]*\(hd_[a-z_]*\)(.*/\1/p' "$include"/devices.h "$include"/memory.h "$include"/errors.h)

check() {
    names=$("$@" --defined-only --extern-only | awk 'NF == 3 { print $3 }')
    if echo "$names" | grep -v '^hd[_.]'; then echo "exported by: $*" && exit 1; fi
    for name in ${declared:?} hd_impl_launch hd_impl_register hd_impl_unregister hd_impl_invalid; do
        echo "$names" | grep -qx "$name" || { echo "$name is missing: $*" && exit 1; }
    done
}

check "$1" --dynamic "$2"
check "$1" "$3"
