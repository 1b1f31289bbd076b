#!/bin/sh
# The flags of cc reach the stage that they are meant for.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

sum=$programs/sum.c

mkdir headers
echo '#define COUNT 10' >headers/count.h
is_silent hdcc -I headers -include count.h "$sum" -o sum
prints 45 ./sum
echo '-D COUNT=5 -o "from file"' >arguments
is_silent hdcc @arguments "$sum"
prints 10 "./from file"

for flags in -O1 -Os "-O3 -march=native -ffast-math" "-Og -g" "-O2 -g3 -std=gnu17" "-O2 -fPIE -pie -s" \
    "-fno-pie -no-pie" "-O2 -static" "-O2 -fvisibility=hidden -pipe" \
    "-O2 -D_FORTIFY_SOURCE=2 -fstack-protector-all -fno-omit-frame-pointer -Wl,-z,now"; do
    # shellcheck disable=SC2086 # several flags
    is_silent hdcc $flags -Werror "$sum" -o sum
    prints 4950 ./sum
done

is_silent hdcc -g -c "$sum"
succeeds readelf -S sum.o
said debug_info
is_silent hdcc -c "$sum"
succeeds readelf -S sum.o
did_not_say debug_info

is_silent hdcc -O2 -ffp-contract=off "$programs/fusing.c" -o fusing
prints 0x0p+0 ./fusing

# Fortified calls and stack protectors are the host's, and must not keep a kernel from building.
is_silent hdcc -O2 -D_FORTIFY_SOURCE=2 -fstack-protector-all "$programs/greeting.c" -o greeting
prints "hello 3" ./greeting

for flags in -O0 -Og -ftrapv -fsanitize=address,undefined "-O0 -fexceptions -fPIC" "-O2 -fexceptions -fPIC -g"; do
    # shellcheck disable=SC2086 # several flags
    is_silent hdcc $flags -Wno-hd-nested-for "$programs/cleanups.c" -o cleanups
    prints 1500 ./cleanups
done

for flags in -O0 "-g -flto -fuse-ld=lld"; do
    # shellcheck disable=SC2086 # several flags
    is_silent quick_hdcc --coverage $flags "$sum" -o counted
    prints 4950 ./counted
    succeeds "$LLVM_BINDIR/llvm-cov" gcov --stdout counted-sum.gcda
    said '^ *1: *[0-9]+: *printf'
    rm counted-sum.gcda
done

succeeds hdcc --version
said "clang version 22" "Heddle: hdcc [0-9]"
succeeds hdcc --help
said ' -fsyntax-only ' ' --hd-targets='
succeeds hdcc -### "$sum" -o unmade
said '"-cc1"' 'libheddle\.a'
succeeds hdcc -### -c "$sum" -o unmade
did_not_say 'libheddle\.a'
[ ! -e unmade ] || fail "-### should run nothing"
