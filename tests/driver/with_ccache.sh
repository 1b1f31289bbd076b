#!/bin/sh
# ccache caches hdcc's objects, and never gives one that was built with other settings.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

needs ccache
export CCACHE_DIR="$work/cache" CCACHE_CONFIGPATH="$work/no.conf"
unset CCACHE_DISABLE CCACHE_SLOPPINESS CCACHE_DEPEND
cp "$programs/warp_size.c" .
# ccache does not trust a file that has just changed.
touch -d yesterday warp_size.c

# build TARGETS FLAG...
build() {
    targets=$1
    shift
    rm -f warp_size.o
    is_silent env "HEDDLE_TARGETS=$targets" ccache "$HDCC" --hd-cpu-isa=baseline -Wall -Werror "$@" -c warp_size.c
    is_silent hdcc warp_size.o -o program
}

hits() { ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { sum += $2 } END { print sum }'; }

build cpu
build cpu
prints 1 hits
is_refused env HEDDLE_DEVICE=check ./program
build cpu,check
prints "pinned 0, most 64, host 32, device 32" env HEDDLE_DEVICE=check ./program
build cpu --hd-warp-size=4
prints "pinned 4, most 4, host 4, device 4" ./program
prints 1 hits

# This mode compiles the preprocessed text, as distcc does.
export CCACHE_NOCPP2=1
build cpu --hd-warp-size=8 -Wextra -Wpedantic
prints "pinned 8, most 8, host 8, device 8" ./program
