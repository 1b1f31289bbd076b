#!/bin/sh
# Plug-ins whose kernels the link finished each run their own code, however they come and go.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

for factor in 2 3; do
    is_silent hdcc --hd-cpu-isa=baseline -O2 -fPIC -shared -DFACTOR=$factor "$tests/link/programs/plugin.c" \
        "$tests/link/programs/plugin_helper.c" -o $factor.so
done
succeeds nm -D 2.so
did_not_say hdcc 'hd\.'
succeeds "$CC" "$programs/loader.c" -ldl -o loader
for device in $DEVICES; do
    HEDDLE_DEVICE=$device prints "90 135 90 135 90 135 135 " ./loader ./2.so ./3.so
done
