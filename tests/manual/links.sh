#!/bin/sh
# Each link between the repository's pages leads to a file, and to a heading if it names one. Each page of the manual is
# linked from another.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

without_blocks() { awk '/^```/ { is_open = !is_open } !is_open' "$1"; }

# As GitHub names them.
anchors() {
    without_blocks "$1" | sed -n 's/^##* //p' | tr '[:upper:]' '[:lower:]' | sed 's/[^a-z0-9_ -]//g; s/ /-/g'
}

cd "$tests/.."
find README.md bench docs examples kit src tests -name '*.md' | while read -r page; do
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    without_blocks "$page" | sed 's/`[^`]*`//g' | grep -oE '\]\([^):]+\)' | sed 's/^](//; s/)$//' | while read -r link; do
        case $link in
        '#'*) file=$page ;;
        *) file=$(dirname "$page")/${link%%#*} && realpath -m --relative-to=. "$file" >>"$work/linked" ;;
        esac
        if [ ! -e "$file" ]; then
            echo "$page: $link: no such file"
        elif [ "${link#*#}" != "$link" ] && ! anchors "$file" | grep -qxF "${link#*#}"; then
            echo "$page: $link: no such heading"
        fi
    done
done >"$work/said"

for page in docs/*.md; do
    grep -qxF "$page" "$work/linked" || echo "$page: no page links to it"
done >>"$work/said"
[ ! -s "$work/said" ] || fail "some links are broken or missing"
