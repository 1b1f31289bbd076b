#!/bin/sh
# same_output.sh PROGRAM...: every program prints the same, whatever the thread count and instruction set.
set -eu

expected=$("$1")
for program; do
    for threads in 1 2 3 8; do
        for isa in avx512 avx2 baseline; do
            actual=$(HEDDLE_THREADS=$threads HEDDLE_CPU_ISA=$isa "$program")
            [ "$actual" = "$expected" ] && continue
            printf '%s on %s threads with %s printed\n%s\ninstead of\n%s\n' "$program" $threads $isa "$actual" "$expected"
            exit 1
        done
    done
done
