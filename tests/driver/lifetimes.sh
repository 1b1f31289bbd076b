#!/bin/sh
# The host's variables live as long as their blocks: they share the stack, and AddressSanitizer knows when they end.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

is_silent quick_hdcc -O2 -fstack-usage "$programs/scopes.c" -o scopes
prints 24233 ./scopes
succeeds cat scopes.su
said 'two_buffers[[:space:]]+4[0-9]{3}[[:space:]]'

echo 'int main(void) { return 0; }' >empty.c
succeeds hdcc -fsanitize=address empty.c -o empty
./empty || skip "Programs built with -fsanitize=address do not start on this system."
is_silent quick_hdcc -fsanitize=address "$programs/scopes.c" -o scopes
prints 24233 ./scopes
is_refused ./scopes late
said stack-use-after-scope
