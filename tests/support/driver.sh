# shellcheck shell=sh
# Sourced by each test of tests/driver, which then runs in an empty folder of its own.
# The environment gives HDCC, CC, CXX, LLVM_BINDIR, HEDDLE_INCLUDE, HEDDLE_LIBRARY and LIBOMP.
set -eu

tests=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck disable=SC2034 # used by the tests
programs=$tests/driver/programs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/folder" "$work/temporary"
cd "$work/folder"
export TMPDIR="$work/temporary"
unset HEDDLE_TARGETS
export HEDDLE_CACHE="$work/cache"
# Or a machine with a GPU would run the programs there.
export HEDDLE_DEVICE=cpu
: >"$work/said"

hdcc() { "$HDCC" "$@"; }

fail() {
    printf '%s: %s. The last output was:\n' "$(basename "$0")" "$1"
    cat "$work/said"
    exit 1
}

skip() {
    echo "$1"
    exit 77
}

needs() {
    for program; do command -v "$program" >/dev/null || skip "This test needs $program."; done
}

# GNU's linkers need it for -flto, and conda-forge's LLVM lacks it.
has_plugin_for_lto() { [ -e "$LLVM_BINDIR/../lib/LLVMgold.so" ]; }

# conda-forge's linker looks for what a shared library needs only under its own sysroot.
other_cc() { "$CC" -Wl,-rpath-link,"${HDCC%/*}/../lib" "$@"; }

# For tests of the command line, where one copy of each kernel is enough.
quick_hdcc() { hdcc --hd-targets=cpu --hd-cpu-isa=baseline "$@"; }

# Each of these three runs a command and keeps what it printed, for `said` and `did_not_say`.
succeeds() { "$@" >"$work/said" 2>&1 || fail "this failed: $*"; }

is_silent() {
    succeeds "$@"
    [ ! -s "$work/said" ] || fail "this should print nothing: $*"
}

is_refused() {
    status=0
    "$@" >"$work/said" 2>&1 || status=$?
    if [ "$status" -eq 0 ] || [ "$status" -ge 126 ]; then fail "this should be refused, but gave status $status: $*"; fi
}

# said PATTERN...: each extended regular expression matches a line.
said() {
    for pattern; do grep -qE -- "$pattern" "$work/said" || fail "'$pattern' is missing"; done
}

did_not_say() {
    for pattern; do
        if grep -qE -- "$pattern" "$work/said"; then fail "'$pattern' should not appear"; fi
    done
}

# prints TEXT COMMAND...
prints() {
    expected=$1
    shift
    succeeds "$@"
    [ "$(cat "$work/said")" = "$expected" ] || fail "'$*' should print '$expected'"
}

# folder_holds NAME...: the folder has these files and no others, and no temporary file is left.
folder_holds() {
    [ "$(find . -type f | sed 's|^\./||' | sort)" = "$(printf '%s\n' "$@" | sort)" ] ||
        fail "the folder should hold '$*', not '$(ls -A)'"
    [ -z "$(ls -A "$TMPDIR")" ] || fail "temporary files were left: $(ls -A "$TMPDIR")"
}

# line_of FILE TEXT: the number of the first line that has the text.
line_of() { grep -nF -- "$2" "$1" | sed -n '1s/:.*//p'; }
