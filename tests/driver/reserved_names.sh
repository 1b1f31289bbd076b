#!/bin/sh
# A name of the interface that this release lacks is refused where it is used, with a way out.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >lacking.c <<'SOURCE'
#include <heddle.h>
long f(int *p) {
    hd_sort(p, 32);
    return *p;
}
SOURCE
is_refused hdcc -c lacking.c
said 'lacking.c:3:.*error:.*has no hd_sort'
folder_holds lacking.c
