#!/bin/sh
# GNU Make builds a project with kernels, and sees a changed header.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# shellcheck source=tests/support/project.sh
. "$tests/support/project.sh"

set -- make -f Makefile.in CC=hdcc "CFLAGS=$CFLAGS -include settings.h"

: >settings.h
succeeds "$@"
prints "2 3 7" ./main
succeeds "$@"
said 'up to date'
echo '#error changed' >settings.h
touch -d tomorrow settings.h
is_refused "$@"
said 'error: changed'
