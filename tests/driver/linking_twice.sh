#!/bin/sh
# The flags of cc hold when a kernel calls into another file, so that the linker runs twice.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >main.c <<'END'
#include <heddle.h>
#include <stdio.h>
long twice(long);
int main(void) { printf("%ld\n", hd_eval(twice(45))); }
END
echo 'long twice(long x) { return 2 * x; }' >twice.c

if has_plugin_for_lto; then linker=bfd; else linker=lld; fi
for flags in "-O2 -flto -fuse-ld=$linker" "-O2 -flto=thin -fuse-ld=lld" "--coverage -static"; do
    # shellcheck disable=SC2086 # several flags
    is_silent quick_hdcc $flags main.c twice.c
    prints 90 ./a.out
done

is_silent quick_hdcc -S -g main.c twice.c
is_silent hdcc -r main.s twice.s -o both.o
printf '#warning once\nmarked:\n.section .note.GNU-stack, "", %%progbits\n' >marked.S
succeeds hdcc both.o -x assembler-with-cpp - -o first <marked.S
[ "$(grep -c 'warning: once' "$work/said")" -eq 1 ] || fail "there should be one warning"
succeeds "$LLVM_BINDIR/llvm-nm" first
said ' marked$'

is_silent hdcc both.o -o first
is_silent hdcc both.o -o second
prints 90 ./first
succeeds hdcc -### both.o -o first
is_refused hdcc missing.o -o first
is_silent cmp first second
[ -z "$(ls -A "$TMPDIR")" ] || fail "temporary files were left"
