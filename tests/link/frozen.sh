#!/bin/sh
# What objects share with later releases is as frozen/ records it for the current versions. No line may leave a released
# record: such a change takes a new version, and so a new record. With FREEZE=1, new lines are added to the records.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"
export LC_ALL=C
frozen=$tests/link/frozen

# pkg-config escapes the spaces of a path, as a response file does.
pkg-config --cflags glib-2.0 >"$work/glib"
compile() { quick_hdcc -I"$tests/../src" -I"$tests/../src/compiler" -I"$LLVM_BINDIR/../include" "@$work/glib" -g -w "$@"; }

# facts OBJECT PATTERN
facts() { "$LLVM_BINDIR/llvm-dwarfdump" "$1" | awk -v wanted="$2" -f "$frozen/facts.awk"; }

cat >surface.c <<'END'
#include <heddle.h>

#include "abi/check.h"
#include "abi/hip.h"
#include "abi/opencl.h"
#include "abi/print.h"
#include "link/unit.h"
#include "settings.h"

enum { VALUE_OF_SHORTS_TYPE = HD_IMPL_TYPE((short)0), VALUE_OF_PRINT_OVERFLOW = (int64_t)HD_PRINT_OVERFLOW };
END

# Every function that the headers declare and do not define, and the types that those lead to.
echo '#include "surface.c"' >functions.c
compile -fsyntax-only -Xclang -ast-dump -Xclang -ast-dump-filter=hd_ surface.c >tree
sed -nE "/ static( |$)/d; s/^FunctionDecl .* (hd_[a-z0-9_]+) '.*/__typeof__(\1) *frozen_\1;/p" tree | sort -u >>functions.c
is_silent compile -c functions.c
is_silent compile -c -fno-eliminate-unused-debug-types surface.c
{
    facts functions.o '^hd_'
    facts surface.o '/abi/[a-z]+\\.h$|/surface\\.c$|/heddle/[a-z]+\\.h$|/(work|look_back|selection|histogram)\\.h$|^hd_impl_(class|operation|order|choice|access|manner)$'
} | grep -vE '^(hd_conversion|hd_print_amount|hd_impl_storage)[.:]' >descriptors
facts functions.o '^hd_impl_storage$' | grep '^hd_impl_storage\.references' >>descriptors

cat >sample.c <<'END'
#include <heddle.h>
struct pair { double a, b; } larger(struct pair, struct pair);
long other(long), common;
static long counted;
__attribute__((weak)) int hook(int x) { return x + counted++; }
static int taken(int x) { return x; }
int (*pointer)(int) = taken;
long sample(int n, long *bins) {
    char letter = 'a', text[40] = "";
    long total = 0;
    struct pair best = {0};
    hd_reduce(max, letter) hd_reduce(+, total) hd_for(j, n) hd_for(i, n) total += other(text[i] + n);
    hd_for(i, n) bins[i] = 0;
    hd_reduce_with(larger, (struct pair){0}, best) hd_launch(1, n) best = larger(best, (struct pair){n, total});
    hd_reduce_into(+, bins, n) hd_for(i, n) bins[other(i)]++;
    return hd_eval(other(letter));
}
END
is_silent quick_hdcc -fcommon -c sample.c
succeeds objcopy --dump-section .heddle.units=unit sample.o
facts surface.o '/link/unit\\.h$|^debug_level$' | grep -v '^hd_' >units
index_bytes=$(od -An -j32 -N8 -tu8 unit)
{
    tail -c +81 unit | head -c $((index_bytes)) | tr '\0' '\n' | paste -d '|' - - | sed 's/^/sample index: /'
    nm sample.o | awk '/\.hd\.|need_hdcc/ { print "sample symbol:", $(NF - 1), $NF }'
} | sed -E 's/\.hd\.[0-9a-f]{16}/.hd.ID/; s/[0-9]+@/@/g' >>units

# compare KIND VERSION_NAME
compare() {
    version=$(sed -n "s/^$2 = //p" "$1")
    record=$frozen/$1-$version.txt
    sort -u "$1" -o "$1"
    if [ -n "${FREEZE-}" ]; then touch "$record" && sort -u "$record" "$1" -o "$record"; fi
    [ -f "$record" ] || fail "there is no $record; run this with FREEZE=1"
    comm -23 "$record" "$1" >"$work/said"
    [ ! -s "$work/said" ] || fail "objects rely on these lines of $record, so changing them takes a new $2"
    comm -13 "$record" "$1" >"$work/said"
    [ ! -s "$work/said" ] || fail "$record lacks these lines; if they are there to stay, run this with FREEZE=1"
}
compare descriptors HD_DESCRIPTOR_VERSION
compare units UNIT_VERSION
