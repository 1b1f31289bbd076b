#!/bin/sh
# Where host code may get another definition of a function than kernels do, the link or the loading says so.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >both.c <<'END'
#include <heddle.h>
#include <stdio.h>
int pick(void);
void print_both(void) { printf("%d %d\n", pick(), hd_eval(pick())); }
END
echo 'int pick(void) { return 1; }' >own.c
echo 'int pick(void) { return 2; }' >rival.c
echo 'int pick(void); void print_both(void); int main(void) { int (*volatile taken)(void) = pick; print_both(); }' >main.c
is_silent quick_hdcc -fPIC -c both.c own.c
succeeds "$CC" -fno-pie -c main.c rival.c

for flag in -Wl,-z,muldefs -Wl,--allow-multiple-definition; do
    succeeds hdcc -no-pie main.o rival.o both.o own.o $flag -o program
    said "warning: .*several definitions .*'pick'"
done
prints "2 1" ./program

is_silent hdcc -shared both.o own.o -o libboth.so
succeeds other_cc -no-pie main.o ./libboth.so -o program
prints "1 1" ./program
succeeds other_cc -no-pie main.o rival.o ./libboth.so -o program
succeeds ./program
said "^heddle: warning: host code in ./libboth.so calls the 'pick' of ./program" "^2 1$"
is_silent hdcc -shared both.o own.o -Wl,-Bsymbolic-functions -o libboth.so
prints "1 1" ./program
