#!/bin/sh
# same_output.sh PROGRAM...: every program prints the same on the CPU, whatever the thread count and instruction set.
# So does the first on each of OTHER_DEVICES. EMULATOR, if set, is the command that runs them.
# shellcheck disable=SC2086 # EMULATOR has several words
set -eu

expected=$(HEDDLE_DEVICE=cpu ${EMULATOR-} "$1")

agrees() {
    actual=$(env "$@")
    [ "$actual" = "$expected" ] && return
    printf '%s printed\n%s\ninstead of\n%s\n' "$*" "$actual" "$expected"
    exit 1
}

for device in ${OTHER_DEVICES-}; do agrees HEDDLE_DEVICE="$device" ${EMULATOR-} "$1"; done
for program; do
    for threads in 1 2 3 8; do
        for isa in avx512 avx2 baseline; do agrees HEDDLE_DEVICE=cpu HEDDLE_THREADS=$threads HEDDLE_CPU_ISA=$isa ${EMULATOR-} "$program"; done
    done
done
