#!/bin/sh
# instructions.sh FILECHECK: the machine code of programs/instructions.c matches its comments, on each kind of chip.
# shellcheck source=tests/hip/common.sh
. "$(dirname "$0")/common.sh"

source=$tests/hip/programs/instructions.c

# check CHIP PREFIXES
check() {
    "$LLVM_BINDIR/llvm-objdump" -d "instructions.hip.$1.hsaco" >code
    succeeds "$filecheck" "$source" --input-file code --check-prefixes="CHECK,$2"
}

filecheck=$1
build_for gfx90a,gfx942,gfx1100 0 -O2 -c "$source"
check gfx90a GFX90A
check gfx942 GFX942
check gfx1100 GFX11
rm ./*
build_for gfx1100 64 -O0 -g -c "$source"
check gfx1100 GFX11,HALVES
