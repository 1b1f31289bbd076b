#!/bin/sh
# The check device works however a program is built.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

program=$tests/check/programs/mistaken.c
export HEDDLE_TARGETS=check HEDDLE_DEVICE=check

reports_mistakes() {
    prints "4950 32" ./mistaken
    is_refused ./mistaken overrun
    said "^heddle: .*mistaken.c:$(line_of "$program" '// overruns'): out of bounds.* index 100 "
    is_refused ./mistaken touch
    said "^heddle: .*host code in 'main' .* device memory allocated at .*mistaken.c:$(line_of "$program" hd_new)"
}

for flags in "-O2 -flto -fuse-ld=lld" "-O2 -g1 -D_FORTIFY_SOURCE=2" "-O1 -fno-builtin -no-pie" "-O0 -g"; do
    # shellcheck disable=SC2086 # several words
    is_silent hdcc $flags "$program" -o mistaken
    reports_mistakes
done
said "^heddle: .*mistaken.c:$(line_of "$program" '// touches'): "

is_silent hdcc -O2 -g -S "$program"
is_silent hdcc mistaken.s -o mistaken
reports_mistakes

is_silent hdcc --hd-warp-size=4 "$program" -o mistaken
prints "4950 4" env HEDDLE_CHECK_WARP=64 ./mistaken

is_silent hdcc --hd-targets=cpu "$program" -o mistaken
is_refused ./mistaken
said 'add check to --hd-targets'

for factor in 2 3; do
    mkdir $factor
    is_silent hdcc -O2 -fPIC -shared -DFACTOR=$factor "$programs/part.c" -o $factor/plugin.so
done
succeeds "$CC" "$programs/loader.c" -ldl -o loader
prints "90 135 90 135 90 135 135 " ./loader 2/plugin.so 3/plugin.so

echo 'int main(void) { return 0; }' >empty.c
for sanitizer in address,undefined thread; do
    succeeds hdcc -fsanitize=$sanitizer empty.c -o empty
    ./empty || skip "Programs built with -fsanitize=$sanitizer do not start on this system."
    is_silent hdcc -O1 -g -fsanitize=$sanitizer "$program" -o mistaken
    reports_mistakes
done
