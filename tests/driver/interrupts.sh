#!/bin/sh
# A signal to hdcc, or the crash of a program that it runs, leaves no output and no temporary file.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# Clang waits at this header, with its output already open.
mkfifo held.h
echo '#include "held.h"' >held.c
echo 'int main(void) { return 0; }' >first.c

# stopped STATUS SIGNAL hdcc|clang ARGUMENT...
stopped() {
    expected=$1 signal=$2 whom=$3
    shift 3
    env --default-signal "$HDCC" "$@" >"$work/said" 2>&1 &
    hdcc=$!
    exec 3>held.h
    clang=$(tr -d ' ' <"/proc/$hdcc/task/$hdcc/children")
    if [ "$whom" = hdcc ]; then kill "-$signal" "$hdcc"; else kill "-$signal" "$clang"; fi
    status=0
    wait "$hdcc" 2>/dev/null || status=$?
    exec 3>&-
    [ "$status" -eq "$expected" ] || fail "SIG$signal to $whom gave status $status"
    [ ! -e "/proc/$clang" ] || fail "clang is still running"
    folder_holds held.c first.c
}

[ -e /proc/$$/task/$$/children ] || skip "This test needs /proc to list a process's children."
stopped 130 INT hdcc first.c held.c
stopped 143 TERM hdcc -c held.c
stopped 129 HUP hdcc -E held.c -o held.i
stopped 1 KILL clang -c held.c
said 'clang.*was stopped: Killed'

echo '#pragma clang __debug crash' >crash.c
if hdcc first.c crash.c >"$work/said" 2>&1; then fail "a crash should fail"; fi
folder_holds held.c first.c crash.c

# The linker kills clang, which has an object of its own in TMPDIR by then.
cat >linker <<'END'
#!/bin/sh
kill -KILL $PPID
END
chmod +x linker
: >empty.s
is_refused hdcc first.c empty.s "--ld-path=$PWD/linker"
said 'was stopped'
folder_holds held.c first.c crash.c linker empty.s

# A parent that ignores SIGCHLD must not turn a failure into a success.
is_refused env --ignore-signal=CHLD "$HDCC" -c first.c -Dmain=+
