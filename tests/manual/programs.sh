#!/bin/sh
# Follows each page as a reader would: saves its programs as app.c, makes its changes, and runs its commands, which must
# print what the page shows. Each program's last form must then be free of warnings, and print the same on every device.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

PATH=$(dirname "$HDCC"):$PATH

# Addresses differ from run to run.
without_addresses() { sed -E 's/0x[0-9a-f]{8,}/ADDRESS/g' "$1"; }

run_everywhere() {
    [ -e app.c ] || return 0
    is_silent hdcc -Wall -Wextra -Wshadow -fsyntax-only app.c
    [ -e app ] || is_silent hdcc -O2 app.c -o app
    succeeds ./app
    on_cpu=$(cat "$work/said")
    for device in $DEVICES; do prints "$on_cpu" env "HEDDLE_DEVICE=$device" ./app; done
    count=$((count + 1))
    rm app.c app
}

count=0
for page in "$tests/../README.md" "$tests"/../docs/*.md; do
    grep -q 'int main *(' "$page" || continue
    basename "$page"
    awk -f "$tests/manual/steps.awk" "$page"
    for step in [0-9]*; do
        case $step in
        *.program)
            run_everywhere
            cp "$step" app.c
            ;;
        *.change) rm -f app && cp "$step" app.c ;;
        *.command)
            # A page may show a command that fails.
            sh "$step" >"$work/said" 2>&1 || true
            [ "$(without_addresses "$work/said")" = "$(without_addresses "${step%.*}.output")" ] ||
                fail "'$(cat "$step")' does not print what the page shows"
            ;;
        esac
    done
    [ -e app.c ] || fail "the page has a main function outside a block of C"
    run_everywhere
    rm [0-9]*
done
[ "$count" -gt 0 ] || fail "no page has a program"
