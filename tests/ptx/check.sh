#!/bin/sh
# check.sh FILECHECK FILE: the file's PTX matches its comments, whatever the host's code is compiled with.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

for flags in "-O0 -g" -O2; do
    # shellcheck disable=SC2086 # several flags
    is_silent hdcc $flags --hd-targets=cuda --hd-impl-for-gpus --hd-save-temps -c "$2"
    succeeds "$1" "$2" --input-file "$(basename "$2" .c).cuda.ptx"
done
