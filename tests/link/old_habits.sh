#!/bin/sh
# Old code links, and a definition that kernels do not share with the host draws a warning.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >main.c <<'END'
#include <heddle.h>
#include <stdio.h>
int pick();
int (*chosen)() = pick;
int main(void) {
    int (*known)() = pick;
    printf("%d\n", hd_eval(known(1, "ab") + chosen(2, "cd")));
}
END
# Neither of the unrelated functions may break the link.
cat >pick.c <<'END'
pick(base, text) char *text; { return base + text[1]; }
static int swaps(int x, __int128 *p) { return __sync_val_compare_and_swap(p, 0, x); }
static int labels(int x, char *p) { static const int gaps[] = {&&a - &&b, 0}; a: x += *p; b: return gaps[x]; }
void *unrelated[] = {swaps, labels};
END
[ "$(uname -m)" != x86_64 ] || set -- -mcx16
is_silent quick_hdcc -w -c main.c
is_silent hdcc -w -std=gnu89 "$@" -c pick.c
(unset HEDDLE_CACHE XDG_CACHE_HOME && HOME='' is_silent hdcc main.o pick.o -o program)
prints 201 ./program
folder_holds main.c main.o pick.c pick.o program

echo 'int __wrap_pick(void) { return 0; }' >rivals.c
succeeds hdcc main.o pick.o rivals.c -Wl,--wrap=pick,--wrap=unused -o program
said "warning: --wrap .*'pick'"
did_not_say unused
