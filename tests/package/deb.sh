#!/bin/sh
# The .deb names what it needs, and works. It is unpacked here, to leave the system alone.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

grep -q '^set(CPACK_GENERATOR .*DEB' "$HEDDLE_BUILD/CPackConfig.cmake" || skip "This LLVM is not Debian's."
command -v dpkg-shlibdeps >/dev/null || skip "This test needs dpkg-dev."
succeeds cpack --config "$HEDDLE_BUILD/CPackConfig.cmake" -G DEB -B "$PWD"
succeeds dpkg-deb --field heddle_*.deb Depends
said clang-22 lld-22 libllvm22 libglib2.0 'libc6 ' libc6-dev
did_not_say libclc llvm-22-dev
if dpkg-deb --contents heddle_*.deb | grep -v '^[-dl]rw.r-.r-.\|^lrwxrwxrwx' >"$work/said"; then
    fail "every file should be readable by all, and writable by root alone"
fi

succeeds dpkg-deb --extract heddle_*.deb root
carries_licences root/usr
builds_project build "-DCMAKE_PREFIX_PATH=$PWD/root/usr"

# The prefix's other headers, which in /usr are glibc's, must not get ahead of clang's.
echo '#error the wrong stddef.h' >root/usr/include/stddef.h
is_silent root/usr/bin/hdcc "$programs/sum.c" -o sum
prints 4950 ./sum
