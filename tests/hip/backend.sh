#!/bin/sh
# What the back end asks of AMD's runtime, and what it makes of a refusal.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

scenarios=$tests/hip/programs/scenarios.c
info=$(dirname "$HDCC")/heddle-info
build_for gfx90a,gfx1100 0 -O2 "$scenarios" -o program

# logs CHIPS [SETTING=VALUE...] COMMAND...: the command succeeds, and `said` then looks at its calls.
logs() {
    rm -f calls
    chips=$1
    shift
    succeeds on "$chips" HEDDLE_STAND_IN_LOG=calls "$@"
    succeeds cat calls
}

succeeds on gfx90a:sramecc+:xnack-,gfx1100 "$info"
said '^hip:1: Stand-in for gfx1100' 'target: hip:gfx90a$' 'warp size: 64' 'block: 62 KiB' 'driver: HIP 6\.3,' '^chosen: hip:0'

# Each GPU gets the code for its own chip.
prints "hip:0 64 64 4950" on gfx90a:sramecc+:xnack- ./program sum
prints "hip:0 32 32 4950" on gfx1100 ./program sum
prints 39 on gfx90a,gfx1100 ./program two_gpus
logs gfx90a,gfx1100 ./program two_gpus
said '^hipMemcpyPeerAsync\(4, to 1, from 0\)' '^hipModuleLoadData\(gfx1100, on 1\)' '^hipStreamCreateWithFlags\(1, on 1\)'
did_not_say 'hipModuleLoadData\(gfx90a'
logs gfx90a ./program sum
[ "$(grep -c hipModuleLoadData calls)" = 1 ] || fail "the code should be loaded once"
said '^hipHostMalloc\([0-9]+, 0x40000003\)' '^hipModuleLaunchKernel\(1x1x1, 128x1x1, 0, on 0\)'

# A GPU without code is not the default, and is an error when it is named.
prints "cpu:0 32 32 4950" on gfx942 HEDDLE_DEVICE= ./program sum
prints "hip:1 64 64 4950" on gfx1036,gfx90a HEDDLE_DEVICE= ./program sum
is_refused on gfx942:sramecc+ ./program sum
said 'scenarios.c:[0-9]+: this kernel has no code for the hip:gfx942 device; add hip:gfx942 to --hd-targets'

# 2^32 threads go in two pieces, each with all the shared memory there is.
logs gfx90a HEDDLE_STAND_IN_IDLE=1 ./program long_grid
said '^hipModuleLaunchKernel\(4194303x1x1, 1024x1x1, 63488,' '^hipModuleLaunchKernel\(805697x1x1, 1024x1x1,'

is_refused on gfx90a,gfx90a ./program beside
said '^12 1 1 1 1$' '^7$' 'hd_queue_wrap: the stream belongs to another GPU'

# fails FUNCTION:CALL:ERROR PATTERN
fails() {
    is_refused on gfx90a HEDDLE_STAND_IN_FAIL="$1" ./program sum
    said "$2"
}

fails hipInit:1:100 "the HIP driver did not start: it finds no GPU.*\(hipErrorNoDevice\)"
fails hipDeviceGetAttribute:3:1 "could not describe its device 0"
fails hipGetDevicePropertiesR0600:1:1 "could not describe its device 0"
fails hipModuleLoadData:1:303 "hip:0 could not load this kernel's code: .*hipErrorSharedObjectInitFailed"
fails hipModuleGetFunction:2:500 "hip:0 could not load this kernel"
fails hipHostMalloc:1:2 "hip:0 is out of memory"
fails hipModuleLaunchKernel:2:701 "scenarios.c:$(line_of "$scenarios" 'x[i] = i'): hip:0 could not launch this kernel: .*scratch"
succeeds on gfx90a HEDDLE_STAND_IN_FAIL=hipStreamSynchronize:1:700 ./program twice
said '^hip:0 is disabled until exit after a memory fault \(hipErrorIllegalAddress\), in one of the kernels at' 'lost to a fault'
did_not_say 4950
prints "cpu:0 32 32 4950" on gfx90a HEDDLE_DEVICE= HEDDLE_STAND_IN_FAIL=hipInit:1:100 ./program sum
is_refused on gfx90a HEDDLE_STAND_IN_VERSION=50731921 ./program sum
said 'too old, for it is version 5\.7; update it to 6\.0'

# The host follows a pinned warp size. A program without hip code leaves the runtime alone.
rm ./*.hsaco
build_for gfx1100 64 -O2 "$scenarios" -o wide
prints "hip:0 64 64 4950" on gfx1100 ./wide sum
succeeds quick_hdcc "$scenarios" -o plain
prints "cpu:0 32 32 4950" on gfx90a HEDDLE_DEVICE= HEDDLE_STAND_IN_LOG=unused ./plain sum
[ ! -e unused ] || fail "the runtime was called"
