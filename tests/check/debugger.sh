#!/bin/sh
# gdb stops at a line in a kernel, and shows the indices, the locals, and the kernel's copies of outside variables.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

program=$tests/check/programs/debugged.c
export HEDDLE_DEVICE=check
is_silent hdcc -O0 -g "$program" -o debugged
command -v gdb >/dev/null || skip "This test needs gdb, which 'make test' installs."
gdb -nx -batch -ex run /bin/true 2>&1 | grep -q 'exited normally' || skip "gdb may not trace a process here."

cat >commands <<END
break debugged.c:$(line_of "$program" '// in a loop') if j == 1 && i == 2
run
printf "indices %ld %ld, locals %d %d, captured %d %d %d\\n", j, i, product, unused, scale, fixed, bias
print own
print point
print weights
delete
tbreak debugged.c:$(line_of "$program" '// in a callee')
continue
printf "callee %d %d\\n", value, doubled
backtrace
break debugged.c:$(line_of "$program" '// after a barrier') if t == 2
continue
printf "thread %d %d\\n", t, before
print cells
delete
continue
END
succeeds gdb -nx -batch -x commands ./debugged
said '^indices 1 2, locals 15 16, captured 3 9 40$' '= \{17, 12\}$' '= \{x = 15, y = 0.5\}$' '= \{5, 6, 7\}$'
said '^callee 15 30$' '^#0 .*twice' '^#1 .*main' 'hd_impl_wait' '^thread 2 20$' '= \{1, 11, 21, 31\}$' 'exited normally'
