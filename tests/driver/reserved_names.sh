#!/bin/sh
# A name of the interface that this release lacks is refused where it is used, with a way out.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

cat >lacking.c <<'SOURCE'
#include <heddle.h>
long f(int *p) {
    hd_sort(p, 32);
    return hd_sum(p, 32);
}
SOURCE
is_refused hdcc -c lacking.c
said 'lacking.c:3:.*error:.*has no hd_sort' 'lacking.c:4:.*error:.*has no hd_sum.*hd_reduce'
folder_holds lacking.c
