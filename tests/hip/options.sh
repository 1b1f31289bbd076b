#!/bin/sh
# How hip:ARCH is named to hdcc.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

sum=$programs/sum.c

is_silent hdcc --hd-cpu-isa=baseline "--hd-targets= HIP:GFX90A , hip:gfx1100,hip:gfx90a" --hd-save-temps -c "$sum"
prints "./sum.hip.gfx1100.hsaco ./sum.hip.gfx90a.hsaco" echo ./*.hsaco
mv sum.o first.o
is_silent env HEDDLE_TARGETS=hip:gfx90a,hip:gfx1100 "$HDCC" --hd-cpu-isa=baseline -c "$sum"
succeeds cmp first.o sum.o
rm ./*

# A compiler cache must see the chips.
HEDDLE_TARGETS=hip:gfx90a hdcc -E "$sum" >one
HEDDLE_TARGETS=hip:gfx942 hdcc -E "$sum" >other
is_refused cmp one other
rm one other

for wrong in hip hip: hip:gfx9000 hip:gfx90a:xnack+; do
    is_refused hdcc --hd-targets=$wrong -c "$sum"
    said "'$(echo $wrong | sed 's/+/./')' names no chip .* gfx90a .* gfx1100" heddle-info
done
is_refused hdcc --hd-targets=hip:gfx90a --hd-warp-size=32 -c "$sum"
said "'hip:gfx90a' cannot give a warp size of 32"
is_refused hdcc --hd-targets=hip:gfx1030 --hd-warp-size=64 -c "$sum"
said "'hip:gfx1030' cannot give a warp size of 64"
is_refused hdcc --hd-targets=cuda:sm_90 -c "$sum"
said "unknown target 'cuda:sm_90'.*hip:ARCH"
printf '#include <heddle.h>\nvoid f(__int128 *p) { hd_for(i, 4) __atomic_fetch_add(p, 1, 0); }\n' >wide.c
is_refused hdcc --hd-targets=hip:gfx90a -w -c wide.c
said '^wide.c:2:.*no atomics on more than 8 bytes'
folder_holds wide.c

# Every chip that is offered can be built for.
is_refused hdcc --hd-targets=hip -c "$sum"
chips=$(sed -n 's/.*one of these: //p' "$work/said" | tr ' ' ,)
is_silent hdcc --hd-cpu-isa=baseline --hd-targets="hip:$(echo "$chips" | sed 's/,/,hip:/g')" -c "$programs/blocks.c"
