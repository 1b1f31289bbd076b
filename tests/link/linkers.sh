#!/bin/sh
# The link stage finds code in archives and partial links, under each linker and the flags that drop things.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"
programs=$tests/link/programs

build() { is_silent quick_hdcc "$@" -fcommon -Wno-deprecated-non-prototype -c "$programs/asks.c" "$programs/answers.c" "$programs/deeper.c"; }
links() {
    expected=$1
    shift
    is_silent hdcc -B"$LLVM_BINDIR" "$@" -o program
    prints "$expected" ./program
}

echo 'long hook(void) { return 200; }' >hook.c
is_silent hdcc -c hook.c
build -O2 -ffunction-sections -fdata-sections
succeeds ar rc libparts.a answers.o deeper.o
for linker in bfd lld; do
    links 1145 -fuse-ld=$linker asks.o -L. -lparts -Wl,--gc-sections -s
    links 1245 -fuse-ld=$linker asks.o libparts.a hook.o
done
is_silent hdcc asks.o libparts.a -o /dev/null

# The same inputs give the same bytes, from the cache or not, and no source is left in them.
is_silent hdcc asks.o libparts.a -o first
HEDDLE_CACHE=off is_silent hdcc asks.o libparts.a -o second
succeeds cmp first second
grep -q "$(printf 'BC\300\336')" asks.o || fail "an object should hold bitcode"
if grep -q "$(printf 'BC\300\336')" first; then fail "a program should hold no bitcode"; fi

build -O0 -g
succeeds ld -r asks.o answers.o -o joined.o
is_silent hdcc -r joined.o deeper.o -o all.o
links 1145 all.o

build -O2 -flto
if has_plugin_for_lto; then links 1145 -flto -fuse-ld=bfd asks.o answers.o deeper.o; fi
links 1245 -flto -fuse-ld=lld asks.o answers.o deeper.o hook.o

for flags in "--coverage -fshort-wchar" "-fprofile-instr-generate -fcoverage-mapping"; do
    # shellcheck disable=SC2086 # several flags
    build $flags
    # shellcheck disable=SC2086
    links 1145 $flags asks.o answers.o deeper.o
done
