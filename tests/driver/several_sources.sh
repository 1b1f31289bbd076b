#!/bin/sh
# Files whose names, kernels and static helpers are all alike each run their own code.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

for part in first second; do
    mkdir $part
    printf '#define PART %s_part\n#define FACTOR %s\n#include "%s"\n' $part ${#part} "$programs/part.c" >$part/part.c
done

is_silent hdcc "$programs/two_parts.c" first/part.c second/part.c -o together
prints "225 270" ./together

is_silent hdcc -c "$programs/two_parts.c" first/part.c
sed 's/FACTOR 6/FACTOR 7/' second/part.c >second/changed.c
is_silent hdcc two_parts.o part.o second/changed.c -o mixed
prints "225 315" ./mixed

is_refused hdcc -c first/part.c second/part.c -o both.o
folder_holds first/part.c second/part.c second/changed.c together two_parts.o part.o mixed
