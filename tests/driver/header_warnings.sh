#!/bin/sh
# The header and its macros add no warnings, in any mode, language or standard.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

[ -n "$CXX" ] || skip "This test needs a C++ compiler."
set -- -Wall -Wextra -Wpedantic -Wshadow -Werror "-I$HEDDLE_INCLUDE" -O2

# Some warnings come from the optimiser, but those do not depend on the standard.
stage=-c
for standard in c11 c17 c2x; do
    is_silent hdcc -std=$standard $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    is_silent hdcc -std=$standard -DHEDDLE_SERIAL $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    is_silent "$CC" -std=$standard $stage "$@" "$programs/host_macros.c"
    is_silent "$CC" -std=$standard -DHEDDLE_SERIAL $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    stage=-fsyntax-only
done
stage=-c
for standard in c++11 c++20; do
    is_silent "$CXX" -xc++ -std=$standard $stage "$@" "$programs/host_macros.c"
    is_silent "$CXX" -xc++ -std=$standard -DHEDDLE_SERIAL $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    stage=-fsyntax-only
done
