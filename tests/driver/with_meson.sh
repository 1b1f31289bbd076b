#!/bin/sh
# Meson takes hdcc for clang, and builds a project with kernels.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# shellcheck source=tests/support/project.sh
. "$tests/support/project.sh"

needs meson ninja
succeeds meson setup build
said 'C compiler .*hdcc \(clang 22'
succeeds ninja -C build
prints "2 3 7" build/main
