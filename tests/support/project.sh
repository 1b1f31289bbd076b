# shellcheck shell=sh
# Sourced after driver.sh by the tests of build systems. It copies tests/driver/project, and names hdcc as the compiler.
# shellcheck disable=SC2154 # driver.sh sets it
cp -R "$tests/driver/project" "mon été"
cd "mon été" || exit
unset MAKEFLAGS MFLAGS MAKELEVEL LDFLAGS CPPFLAGS
# Build systems split CC at spaces, which hdcc's path may have.
PATH=$(dirname "$HDCC"):$PATH
export CC=hdcc CFLAGS="--hd-targets=cpu --hd-cpu-isa=baseline"
