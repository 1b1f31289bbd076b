#!/bin/sh
# The header and its macros add no warnings, in any mode, language or standard.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

[ -n "$CXX" ] || skip "This test needs a C++ compiler."
set -- -Wall -Wextra -Wpedantic -Wshadow -Werror "-I$HEDDLE_INCLUDE" -O2

# Some warnings come from the optimiser, but those do not depend on the standard.
stage=-c
for standard in c11 c17 c2x; do
    is_silent quick_hdcc -std=$standard $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    is_silent hdcc -std=$standard -DHEDDLE_SERIAL $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    is_silent "$CC" -std=$standard $stage "$@" "$programs/host_macros.c"
    is_silent "$CC" -std=$standard -DHEDDLE_SERIAL $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    is_silent "$LLVM_BINDIR/clang" -std=$standard -fsyntax-only "$@" "$programs/host_macros.c"
    stage=-fsyntax-only
done
stage=-c
for standard in c++11 c++20; do
    is_silent "$CXX" -xc++ -std=$standard $stage "$@" "$programs/host_macros.c"
    is_silent "$CXX" -xc++ -std=$standard -DHEDDLE_SERIAL $stage "$@" "$programs/kernel_macros.c" "$programs/host_macros.c"
    stage=-fsyntax-only
done

# As a C library's own header would include it, in a program whose macros have the usual names of template parameters.
printf 'extern "C" {\n#include <heddle.h>\n}\n#include "host_macros.c"\n' >wrapped.cpp
is_silent "$CXX" -fsyntax-only "$@" "-I$programs" -DT=1 -DE=1 -DV=1 wrapped.cpp
is_silent "$LLVM_BINDIR/clang" -fsyntax-only "$@" "-I$programs" -DHEDDLE_SERIAL wrapped.cpp
