#!/bin/sh
# Usage: profile.sh PROGRAM PLUGIN NVTX_TOOL
# Runs the program in an empty folder that holds a locale with a decimal comma.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# perf, gdb and the like go by these.
nm "$1" | grep -q ' double_all\.kernel\.[0-9][0-9]*\.'

printf '%s\n' '<code_set_name> ASCII' CHARMAP '<U0000>..<U007F> \x00' 'END CHARMAP' >characters
printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep ""' 'grouping -1' 'END LC_NUMERIC' >numbers
# Status 1 is a warning, of the categories that are left out.
localedef --quiet -c -f ./characters -i ./numbers ./comma || [ $? = 1 ]
LOCPATH=$work "$@"
