#!/bin/sh
# A kernel that calls through a table of its own file needs no link stage, even if one function of it is unfit.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >own.c <<'END'
#include <heddle.h>
#include <stdio.h>
static int calls;
static int twice(int x) { return 2 * x; }
static int counts(int x) { return calls += x; }
static int (*const table[])(int) = {twice, counts};
int main(int count, char **words) { printf("%d\n", hd_eval(table[count - 1](7))); }
END
is_silent quick_hdcc -c own.c
succeeds "$CC" own.o "$HEDDLE_LIBRARY" -lm -pthread -o program
prints 14 ./program
is_refused ./program second
said "own.c:7: 'counts' was called through a pointer.*own.c:5: it assigns 'calls'"
