#!/bin/sh
# The .deb names what it needs, and works. It is unpacked here, to leave the system alone.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

grep -q '^set(CPACK_GENERATOR .*DEB' "$HEDDLE_BUILD/CPackConfig.cmake" || skip "This LLVM is not Debian's."
succeeds cpack --config "$HEDDLE_BUILD/CPackConfig.cmake" -G DEB -B "$PWD"
if dpkg-deb --contents heddle_*.deb | grep -v '^[-dl]rw.r-.r-.\|^lrwxrwxrwx' >"$work/said"; then
    fail "every file should be readable by all, and writable by root alone"
fi

succeeds dpkg-deb --extract heddle_*.deb root
carries_licences root/usr

# It depends on the owner of each library that it links, and of each program that hdcc runs.
needed=$(for file in root/usr/bin/* root/usr/lib/*.so root/usr/lib/heddle/*.so; do
    "$LLVM_BINDIR/llvm-readelf" --dynamic "$file" | sed -n 's|.*NEEDED.*\[\(.*\)\]|*/'"$(uname -m)"'-linux-gnu/\1|p'
done | sort -u)
owners=$(echo "$needed" | xargs dpkg-query --search "$LLVM_BINDIR/clang" "$LLVM_BINDIR/ld.lld" | cut -d: -f1 | sort -u)
succeeds dpkg-deb --field heddle_*.deb Depends
for owner in ${owners:?}; do said "(^| )${owner%t64}([ ,]|$)"; done
did_not_say libclc llvm-22-dev

# With /bin on PATH, CMake finds it through the link /lib.
ln -s usr/lib root/lib
builds_project build "-DCMAKE_PREFIX_PATH=$PWD/root"

# The prefix's other headers, which in /usr are glibc's, must not get ahead of clang's.
echo '#error the wrong stddef.h' >root/usr/include/stddef.h
is_silent root/usr/bin/hdcc "$programs/sum.c" -o sum
prints 4950 ./sum
