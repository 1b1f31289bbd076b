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

# These run long enough for the runtime's threads to take part, and share queues between the program's own.
for name in reduce_order host_threads; do
    is_silent hdcc -O1 -g -fsanitize=thread --hd-targets=cpu --hd-cpu-isa=avx2 -D_GNU_SOURCE -I "$tests/support" \
        "$tests/device/$name.c" -o "$name"
    succeeds env HEDDLE_THREADS=4 "./$name"
done
