#!/bin/sh
# links.sh [FOLDER]: each link between the pages of the repository, or of an installed manual, leads to a file, and to a
# heading if it names one. Each page of the manual is linked from another.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cd "${1:-$tests/..}"
find . -maxdepth 1 -type f >"$work/files"
for folder in bench cmake docs examples include kit scripts src tests; do
    [ ! -d $folder ] || find ./$folder >>"$work/files"
done
# shellcheck disable=SC2046 # no page has a space in its name
awk -f "$tests/manual/links.awk" "$work/files" $(grep '\.md$' "$work/files") >"$work/said"
[ ! -s "$work/said" ] || fail "some links are broken or missing"
