#!/bin/sh
# hdcc stops where cc would, names its outputs as cc does, and leaves nothing else behind.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

sum=$programs/sum.c

is_silent hdcc "$sum"
prints 4950 ./a.out
is_silent hdcc -c "$sum"
is_silent hdcc sum.o -o from_object
prints 4950 ./from_object
is_silent hdcc -S "$sum"
is_silent hdcc sum.s -o from_assembly
prints 4950 ./from_assembly
is_silent hdcc -fsyntax-only "$sum"
folder_holds a.out sum.o from_object sum.s from_assembly
rm ./*

succeeds hdcc -E -DCOUNT=1234 "$sum"
said 'int main' 1234
did_not_say 'hd_for *\(i'
is_silent hdcc -E "$sum" -o sum.i
is_silent hdcc sum.i -o from_preprocessed
prints 4950 ./from_preprocessed
is_silent hdcc -x c - -ofrom_input <"$sum"
prints 4950 ./from_input
folder_holds sum.i from_preprocessed from_input
