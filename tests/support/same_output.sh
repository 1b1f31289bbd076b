#!/bin/sh
# same_output.sh PROGRAM...: every program prints the same on the CPU, whatever the thread count and instruction set.
# So does the first on each of OTHER_DEVICES.
set -eu

expected=$(HEDDLE_DEVICE=cpu "$1")

agrees() {
    actual=$(env "$@")
    [ "$actual" = "$expected" ] && return
    printf '%s printed\n%s\ninstead of\n%s\n' "$*" "$actual" "$expected"
    exit 1
}

for device in ${OTHER_DEVICES-}; do agrees HEDDLE_DEVICE="$device" "$1"; done
for program; do
    for threads in 1 2 3 8; do
        for isa in avx512 avx2 baseline; do agrees HEDDLE_DEVICE=cpu HEDDLE_THREADS=$threads HEDDLE_CPU_ISA=$isa "$program"; done
    done
done
