#!/bin/sh
# Paths may have spaces, quotes and accents, and sources may come from Windows.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

folder="métier à tisser/l'atelier \$1"
mkdir -p "$folder" "$work/temporary files"
export TMPDIR="$work/temporary files"

cp "$programs/sum.c" "$folder/somme é.c"
is_silent hdcc "$folder/somme é.c" -o "$folder/somme é"
prints 4950 "$folder/somme é"

cp "$tests/errors/write_scalar.c" "$folder/écrit.c"
is_refused hdcc -c "$folder/écrit.c"
said "métier à tisser/.*/écrit\.c:$(line_of "$folder/écrit.c" '// error'):"
rm -r "métier à tisser"

as_on_windows() {
    printf '\357\273\277'
    awk '{ printf "%s\r\n", $0 }' "$1"
}
as_on_windows "$programs/sum.c" >sum.c
is_silent hdcc sum.c -o sum
prints 4950 ./sum
as_on_windows "$tests/errors/leave_by_break.c" >wrong.c
is_refused hdcc -c wrong.c
said "^wrong\.c:$(line_of wrong.c '// error'):.*break"
folder_holds sum.c sum wrong.c
