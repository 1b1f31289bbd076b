#!/bin/sh
# --hd-warp-size pins the warp size, and defines the macros that tell so.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

is_silent hdcc "$programs/warp_size.c" -o warp_size
prints "pinned 0, most 64, host 32, device 32" ./warp_size
for size in 1 16 64; do
    is_silent hdcc --hd-warp-size=$size "$programs/warp_size.c" -o warp_size
    prints "pinned $size, most $size, host $size, device $size" ./warp_size
done
rm warp_size

for size in 0 3 128 -8 8x wide 4294967304 ""; do
    is_refused hdcc "--hd-warp-size=$size" -c "$programs/warp_size.c"
    said hd-warp-size 64
done
folder_holds ""
