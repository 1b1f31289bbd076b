#!/bin/sh
# Usage: exports.sh NM SHARED_LIBRARY ARCHIVE CC
# The shared library exports exactly the functions that heddle.h declares and those that src/abi/ gives to compiled
# kernels. The archive defines them too, and no other C name that does not start with hd_.
set -eu
root=$(dirname "$0")/../..
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

{
    "$4" -E -P -D__HDCC__ "-I$root/include" "$root/include/heddle.h" | tr '\n;' ' \n' |
        sed -n 's/.*visibility("default")))[^(]*\b\(hd_[a-z0-9_]*\) *(.*/\1/p'
    sed -n 's/^[a-z][^(]*\b\(hd_impl_[a-z0-9_]*\)(.*/\1/p' "$root"/src/abi/*.h
} | sort -u >"$folder/declared"

defined_in() { "$@" --defined-only --extern-only | awk 'NF == 3 { print $3 }' | sort -u; }

defined_in "$1" --dynamic "$2" >"$folder/shared"
diff -U0 "$folder/declared" "$folder/shared"

defined_in "$1" "$3" >"$folder/static"
if grep -v -e '^hd_' -e '[.]' "$folder/static"; then echo "exported by $3" && exit 1; fi
if comm -23 "$folder/declared" "$folder/static" | grep .; then echo "missing from $3" && exit 1; fi
