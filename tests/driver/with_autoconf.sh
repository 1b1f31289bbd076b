#!/bin/sh
# Autoconf's probes get true answers, and its Makefile builds a project with kernels.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# shellcheck source=tests/support/project.sh
. "$tests/support/project.sh"

needs autoconf
succeeds autoconf
succeeds ./configure
succeeds make
prints "2 3 7" ./main
