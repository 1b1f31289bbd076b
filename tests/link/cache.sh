#!/bin/sh
# A link generates only the kernels that have changed, and never takes stale or damaged code.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >main.c <<'END'
#include <heddle.h>
#include <stdio.h>
struct pair { long a, b; };
long left(struct pair *), right(struct pair *);
int main(void) {
    struct pair pair = {2, 3};
    printf("%ld ", hd_eval(left(&pair)));
    printf("%ld\n", hd_eval(right(&pair)));
}
END
write_helpers() {
    cat >helpers.c <<END
struct pair { long a, b; };
static const long factors[] = {1, 1, $1};
long left(struct pair *pair) { return factors[pair->a] * pair->a; }
long right(struct pair *pair) { return pair->b $2; }
$3
END
    is_silent hdcc -g -c helpers.c
}

# An entry that is written again has a new inode.
entries() { find "$HEDDLE_CACHE" -type f -printf '%i %f\n' 2>/dev/null | sort; }
# relinks OUTPUT COUNT: the program prints that, and the link generated so many kernels.
relinks() {
    entries >before
    is_silent hdcc main.o helpers.o -o program
    prints "$1" ./program
    [ "$(entries | comm -13 before - | wc -l)" -eq "$2" ] || fail "the link should have generated $2 kernels"
}

is_silent quick_hdcc -g -c main.c
write_helpers 10 '+ 1' ''
relinks "20 4" 2
relinks "20 4" 0
write_helpers 10 '+ 1' 'struct other { int n; } other; int unrelated(void) { return other.n; }'
relinks "20 4" 0
write_helpers 10 '+ 2' ''
relinks "20 5" 1
write_helpers 11 '+ 2' ''
relinks "22 5" 1
echo 'int more(void) { return 1; }' >>main.c
is_silent quick_hdcc -g -c main.c
relinks "22 5" 0
is_silent hdcc -g --hd-targets=check --hd-cpu-isa=baseline -c main.c
HEDDLE_DEVICE=check relinks "22 5" 2

for entry in "$HEDDLE_CACHE"/*; do printf damage | dd of="$entry" bs=1 seek=200 conv=notrunc 2>/dev/null; done
relinks "22 5" 2

# Another build of hdcc shares nothing with this one.
mkdir -p other/bin
cp "$HDCC" other/bin/hdcc
printf x >>other/bin/hdcc
ln -s "$(dirname "$HDCC")/../lib" "$(dirname "$HDCC")/../include" other
HDCC=$PWD/other/bin/hdcc relinks "22 5" 2

# Past the limit the oldest entries go, and nothing else.
old=$HEDDLE_CACHE/$(printf '%032d-%032d' 0 0).kernel
truncate -s 300M "$old" "$HEDDLE_CACHE/not ours"
touch -d 2001-01-01 "$old"
write_helpers 12 '+ 2' ''
is_silent hdcc main.o helpers.o -o program
if [ -e "$old" ] || [ ! -e "$HEDDLE_CACHE/not ours" ]; then fail "only the old entry should be gone"; fi

rm -r "$HEDDLE_CACHE"
for number in 1 2 3; do hdcc main.o helpers.o -o program$number & done
wait
for number in 1 2 3; do prints "24 5" ./program$number; done

for setting in " Off" "$PWD/main.c/cache"; do
    HEDDLE_CACHE=$setting is_silent hdcc main.o helpers.o -o program
    prints "24 5" ./program
done
[ ! -e " Off" ] || fail "'Off' is no folder"
