#!/bin/sh
# A built program needs neither LLVM, nor Heddle's shared library, nor its source.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cp "$programs/sum.c" .
is_silent hdcc -O2 sum.c -o sum
rm sum.c
prints 4950 env -i ./sum
succeeds readelf -d sum
said 'NEEDED.*libc\.'
did_not_say 'NEEDED.*(LLVM|clang|heddle|stdc\+\+)'

succeeds readelf -lW sum
said 'GNU_STACK.* RW '
