#!/bin/sh
# Response files are read as clang reads them, and a command may be longer than the system allows.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

printf 'A B C D\nHD_WARP_SIZE\n' >macros.c
mkdir sub
printf '\357\273\277-DA="two words"\r\n-DB=\\"a\\ b\\" @sub/inner\r\n' >outer
printf '%s\n' "-DC='it\\'s'" @wide >sub/inner
printf '\377\376' >wide
printf -- '-DD=\303\251t\303\251 --hd-warp-size=4' | iconv -f UTF-8 -t UTF-16LE >>wide
succeeds hdcc @outer -w -E -P macros.c
said "^two words \"a b\" it's été$" '^4$'

echo '-O2 @loop @loop' >loop
is_refused hdcc @loop -c macros.c
said "response file 'loop'.*itself"
is_refused hdcc @absent -c macros.c
said '@absent'

# Linux refuses a command with a word of over 128 KiB, or with over 2 MiB in all under the usual limit of the stack.
awk 'BEGIN { printf "-DUNUSED="; for (k = 0; k < 14000; k++) printf "0123456789"; print " -DCOUNT=(\\\"a\\\\\\\\b\\\"[1])" }' >long
awk 'BEGIN { for (k = 0; k < 12000; k++) printf "\"-Lno such/%0200d\"\n", k }' >longer
is_silent quick_hdcc @long -c "$programs/sum.c" -o "l'été.o"
is_silent quick_hdcc @longer "l'été.o" -fuse-ld=lld -o sum
prints 4186 ./sum
folder_holds macros.c outer sub/inner wide loop long longer "l'été.o" sum
