#!/bin/sh
# What the link cannot finish is an error that says why, and leaves no output.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

refuses() {
    is_refused hdcc "$@" -o program
    [ ! -e program ] || fail "an output was left"
}

is_silent quick_hdcc -c "$tests/link/programs/asks.c"
cat >middle.c <<'END'
long inner(long x);
static long between(long x) { return inner(x); }
long answer(long x) { return between(x); }
END
echo 'long inner(long x) { return x; }' >inner.c
is_silent hdcc -c middle.c
succeeds "$CC" -c inner.c -o by_other.o
is_silent hdcc -shared -fPIC inner.c -o libinner.so
for definition in -lm by_other.o ./libinner.so; do
    refuses asks.o middle.o $definition
    said "^middle.c:2:[0-9]+: error: .*'inner'" "^middle.c:3:[0-9]+: note: in 'between'" "asks.c:7:[0-9]+: note: in 'answer'"
done

# A weak definition that another compiler's overrides must not run in its place.
echo '__attribute__((weak)) long inner(long x) { return -x; }' >weak.c
refuses asks.o middle.o weak.c by_other.o -s
said "error: .*'inner'"

printf 'static long total;\nlong inner(long x) {\n    return total += x;\n}\n' >writes.c
refuses asks.o middle.o writes.c
said "^writes.c:3:[0-9]+: error: this kernel assigns 'total'" "^writes.c:1: note: declared here" "note: in 'between'"

echo 'long answer(long x); long inner(long x) { return x ? answer(x - 1) : 0; }' >recurses.c
refuses asks.o middle.o recurses.c
said "error: .*recursion" "note: in 'between'"

# ISO C lets a program have its own y1.
printf '#include <heddle.h>\ndouble y1(double);\nint main(int n, char **v) { return hd_eval(y1(n)) == !v; }\n' >bessel.c
echo 'double y1(double x) { return x; }' >own.c
is_silent quick_hdcc -std=c11 -c bessel.c own.c
refuses bessel.o own.o
said "error: a kernel in bessel.c calls the C library's 'y1'"

# What can be seen in the kernel's own file does not wait for the link.
printf '#include <heddle.h>\nlong inner(long);\nlong sum(long total) {\n    hd_for(i, 9) total += inner(i);\n    return total;\n}\n' >early.c
is_refused hdcc -c early.c
said "^early.c:4:[0-9]+: error: this kernel assigns 'total'"

is_silent hdcc --hd-warp-size=8 -c inner.c
refuses asks.o middle.o inner.o
said "^inner.c:1:.*--hd-warp-size=8"

is_silent hdcc -c inner.c
for kind in -pie -shared; do
    is_refused "$CC" $kind asks.o middle.o inner.o "$HEDDLE_LIBRARY" -lm -pthread -o program
    said "need_hdcc"
done

# altered OBJECT OFFSET: altered.o is that object, with the letter c, which is 99, at that offset of its unit.
altered() {
    succeeds objcopy --dump-section .heddle.units=unit "$1"
    printf c | dd of=unit bs=1 seek="$2" conv=notrunc 2>/dev/null
    succeeds objcopy --update-section .heddle.units=unit "$1" altered.o
}
altered inner.o 8
refuses asks.o middle.o altered.o
said "error: .*version 99"
altered inner.o 300
refuses asks.o middle.o altered.o
said "error: .*damaged"
altered asks.o 0
altered asks.o "$(grep -abo 'loops, locals' unit | sed -n '1s/:.*//p')"
refuses altered.o middle.o inner.o
said "asks.c:7:[0-9]+: error: this kernel's object launches it with .*coops"
[ -z "$(ls -A "$TMPDIR")" ] || fail "temporary files were left"
