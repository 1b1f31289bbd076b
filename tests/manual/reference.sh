#!/bin/sh
# The reference has every public name, flag and setting, and no page has one that does not exist.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

root=$tests/..
names='\b(hd|HD)_[A-Za-z0-9_]+'
flags='--hd-[a-z][a-z-]*'
settings='\bHEDDLE_[A-Z_]+'

public() { grep -viE 'hd.impl|^HEDDLE(_.*)?_H$' | sort -u; }

{
    find "$root/include" -name '*.h' -exec sed 's|//.*||; s|"[^"]*"||g' {} + | grep -oE "$names|$settings"
    grep -rhoE --include='*.c' "\"$flags" "$root/src" | tr -d '"'
    grep -rhoE --include='*.c' "(getenv|setting)\(\"$settings" "$root/src" | grep -oE "$settings"
} | public >offered
grep -oE -- "$names|$flags|$settings" "$root/docs/reference.md" | public >listed

comm -23 offered listed >"$work/said"
[ ! -s "$work/said" ] || fail "docs/reference.md lacks some names"
comm -13 offered listed >"$work/said"
[ ! -s "$work/said" ] || fail "docs/reference.md has names that the product lacks"

# The pages on the inner workings also speak of the sources' own names.
grep -rhoE "$names" "$root/src" | sort -u - offered >known
cat "$root/README.md" "$root"/docs/*.md | grep -oE -- "$names|$flags" | public | comm -13 known - >"$work/said"
[ ! -s "$work/said" ] || fail "the manual has names that the product lacks"
