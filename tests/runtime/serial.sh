#!/bin/sh
# Usage: serial.sh COMPILER FLAG...
# Builds and runs the serial test with one compiler, and checks what the headers accept and refuse.
set -eu
here=$(dirname "$0")
command -v "$1" >/dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
set -- "$@" -Wall -Wextra -Wpedantic -Wshadow -Werror -I"$here/../../include"
unset HEDDLE_DEVICE

# fails_with WORDS COMMAND...
fails_with() {
    words=$1
    shift
    if "$@" 2>"$work/errors"; then echo "succeeded: $*" && exit 1; fi
    grep -q "$words" "$work/errors" || { cat "$work/errors" && exit 1; }
}

for level in -O0 -O2; do
    "$@" $level "$here/serial.c" "$here/serial_other.c" -o "$work/serial"
    HEDDLE_DEVICE=' CPU ' "$work/serial"
done
fails_with '^heddle: .*serial.c:[0-9]*: with HEDDLE_SERIAL' "$work/serial" default-handler
echo '#include <heddle.h>
int main(void) { hd_for(i, 1) {} }' >"$work/loop.c"
"$@" -DHEDDLE_SERIAL "$work/loop.c" -o "$work/loop"
fails_with 'HEDDLE_DEVICE names a device other than cpu' env HEDDLE_DEVICE=cuda "$work/loop"

# The same macros in front of the real runtime.
cat >"$work/copy.c" <<'END'
#include <heddle.h>
#include <stdlib.h>
bool is_host(void) { return hd_space_of(malloc(4)) == HD_HOST && hd_space_of(NULL) == HD_HOST; }
void copy(const float *from, long n) {
    ELEMENT *to = hd_new(ELEMENT, n);
    hd_copy(to, from, n);
    hd_free(to);
#ifndef __cplusplus
    float (*rows)[n] = hd_new(float[n], 2);
    hd_copy(rows + 1, rows, 1);
    hd_memcpy(rows, (float[]){1, 2}, 8);
#endif
}
END
"$@" -O2 -DELEMENT=float -c "$work/copy.c" -o "$work/copy.o"
"$@" -O2 -DELEMENT=float -DHEDDLE_SERIAL -c "$work/copy.c" -o "$work/copy.o"
fails_with 'differ in size' "$@" -DELEMENT=double -fsyntax-only "$work/copy.c"
