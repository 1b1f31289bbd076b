#!/bin/sh
# check.sh RUN-PASS FILECHECK FILE, where the file starts with "; run: PASS WIDTH GROUP ISA".
set -eu

read -r _ _ pass width group isa <"$3"
output=$("$1" "$pass" "$width" "$group" "$isa" "$3")
printf '%s\n' "$output" | "$2" "$3"
