#!/bin/sh
# A file with kernels builds under the sanitizers, draws no report, and is still checked on the host.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

echo 'int main(void) { return 0; }' >empty.c
for sanitizer in address,undefined thread; do
    succeeds hdcc -fsanitize=$sanitizer empty.c -o empty
    ./empty || skip "Programs built with -fsanitize=$sanitizer do not start on this system."
    for level in -O0 -O2; do
        is_silent hdcc $level -g -fsanitize=$sanitizer -fno-sanitize-recover=all "$programs/sanitized.c" -o "$sanitizer"
        prints "499500 1000 7" env HEDDLE_THREADS=4 "./$sanitizer"
    done
done

is_refused ./address,undefined overflow
said heap-buffer-overflow
