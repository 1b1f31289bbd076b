#!/bin/sh
# --hd-save-temps leaves the stages in the working directory.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

mkdir elsewhere
is_silent hdcc -O2 --hd-save-temps "$programs/sum.c" -o elsewhere/sum
prints 4950 elsewhere/sum
succeeds cat sum*.ll
said '^define '
succeeds cat sum*.s
said '\.text'
