#!/bin/sh
# CMake takes hdcc for clang, and builds a project with kernels.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# shellcheck source=tests/support/project.sh
. "$tests/support/project.sh"

succeeds cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
said 'identification is Clang 22' 'ABI info - done'
succeeds cmake --build build
did_not_say warning
prints "2 3 7" build/main
