#!/bin/sh
# instructions.sh FILECHECK: the machine code of programs/instructions.c matches its comments, on each kind of chip.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

source=$tests/hip/programs/instructions.c

# check CHIP PREFIXES
check() {
    "$LLVM_BINDIR/llvm-objdump" -d "instructions.hip.$1.hsaco" >code
    succeeds "$filecheck" "$source" --input-file code --check-prefixes="CHECK,$2"
    # Floats of every width keep subnormal numbers, and round to nearest.
    succeeds "$LLVM_BINDIR/llvm-objdump" -D -j .rodata "instructions.hip.$1.hsaco"
    said 'float_denorm_mode_32 3' 'float_denorm_mode_16_64 3'
    did_not_say 'float_denorm_mode_[0-9_]+ [012]' 'float_round_mode_[0-9_]+ [123]'
}

filecheck=$1
build_for gfx90a,gfx942,gfx1100,gfx1200 0 -O2 -c "$source"
check gfx90a GFX90A
check gfx942 GFX942
check gfx1100 GFX11
check gfx1200 GFX12
rm ./*
build_for gfx1100 64 -O0 -g -c "$source"
check gfx1100 GFX11,HALVES
