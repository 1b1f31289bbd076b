#!/bin/sh
# algorithms.sh TARGETS: a link gives the algorithms code for the program's chips. The library was built for TARGETS.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

case $1 in *hip:*) skip "This test needs a library that has no code for AMD's chips." ;; esac
total=$tests/hip/programs/total.c
libraries=$(dirname "$HDCC")/../lib
ALGORITHMS=$work/algorithms
succeeds sh "$tests/hip/prepare_algorithms.sh" gfx90a "$ALGORITHMS/gfx90a" sums

# The chips are the objects'. Only the few sources behind hd_sum are compiled, and the cache gives the same.
is_silent hdcc --hd-targets=hip:gfx90a -c "$total"
is_silent hdcc total.o -o program
prints "hip 64 12" on gfx90a ./program
case $(find "$HEDDLE_CACHE" -type f | wc -l) in [1-4]) ;; *) fail "the cache should have a few entries" ;; esac
is_silent hdcc --hd-targets=hip:gfx90a total.o -o again
succeeds cmp program again
folder_holds total.o program again

# The copies do not sway the choice of a device.
prints "cpu 32 12" on gfx90a HEDDLE_DEVICE= ./program
is_refused on gfx942 ./program
said "total.c:$(line_of "$total" hd_sum): this algorithm has no code for the hip:gfx942 device; link again with hdcc"
is_refused "$CC" total.o "$libraries/libheddle.a" -lm -pthread
said kernels_in_this_object_need_hdcc_to_link_them

# Or they are the link's. Its output may have no symbols.
succeeds "$CC" -I"$tests/../include" -c "$total" -o foreign.o
is_silent hdcc --hd-targets=hip:gfx90a foreign.o -s -Wl,--exclude-libs,ALL,--gc-sections -o program
prints "hip 64 12" on gfx90a ./program

# A shared library brings the copies for libheddle.so.
is_silent hdcc --hd-targets=hip:gfx90a -shared -fPIC -Dmain=print_total "$total" -o libtotal.so
echo 'int print_total(void); int main(void) { print_total(); }' >caller.c
succeeds other_cc caller.c ./libtotal.so -o program
prints "hip 64 12" on gfx90a ./program

# An object that calls no algorithm still links with any cc.
is_silent hdcc --hd-targets=hip:gfx90a --hd-cpu-isa=baseline -c "$programs/sum.c"
succeeds "$CC" sum.o "$libraries/libheddle.a" -lm -pthread
