#!/bin/sh
# A failed build says why, and leaves neither an output nor a temporary file.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

is_refused hdcc
is_refused hdcc missing.c
said 'missing\.c'

echo 'int main(void) { return 1 + ; }' >syntax.c
is_refused hdcc -c syntax.c
said '^syntax\.c:1:.*error'
is_refused hdcc "$programs/sum.c" syntax.c -o program

echo 'int absent(void); int main(void) { return absent(); }' >link.c
is_refused hdcc link.c -o program
said absent

is_refused hdcc -c "$tests/errors/write_scalar.c"
is_refused hdcc -c "$programs/sum.c" -o no/such/folder/sum.o
said no/such/folder

# A warning is shown once, although the source goes through several stages.
echo 'int main(void) { int idle; }' >warning.c
succeeds hdcc -Wall warning.c -o program
[ "$(grep -c 'warning: unused' "$work/said")" -eq 1 ] || fail "there should be one warning"
rm program
is_refused hdcc -Wall -Werror warning.c -o program
folder_holds syntax.c link.c warning.c
