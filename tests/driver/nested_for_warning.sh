#!/bin/sh
# -Wno-hd-nested-for and -w silence the warning about loops that are not merged.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

source=$tests/errors/nested_for_dependent_bound.c

succeeds hdcc -c "$source"
said 'warning: .*hd_for'
is_silent hdcc -Werror -Wno-hd-nested-for -c "$source"
is_silent hdcc -w -c "$source"
