#!/bin/sh
# expect.sh HDCC SOURCE: builds SOURCE at -O0 and -O2, and holds hdcc's messages against the comments in it.
#
#   // error: WORD, ...     the build fails, leaves no output, and has an error at this line with each word
#   // warning: WORD, ...   likewise for a warning, which stops the build only under -Werror
#   // note: WORD, ...      each word is somewhere in the messages: a remedy, or a function in the chain of calls
#
# A source with none of these is a near miss: it builds without a message, and its program succeeds.
set -eu

hdcc=$1
source=$2
name=$(basename "$source")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/output"
export HEDDLE_CACHE=off
cd "$(dirname "$source")"

fail() {
    printf '%s at %s: %s. hdcc said:\n' "$name" "$level" "$1"
    cat "$work/said"
    exit 1
}

build() {
    rm -f "$work/output/program"
    status=0
    "$hdcc" "$level" "$@" "$name" -o "$work/output/program" >"$work/said" 2>&1 || status=$?
    [ "$status" -lt 126 ] || fail "hdcc ended with status $status"
}

check_refused() {
    [ "$status" -ne 0 ] || fail "the build succeeded"
    [ -z "$(ls -A "$work/output")" ] || fail "an output file was left"
}

# check_words TEXT "WORD, ..."
check_words() {
    rest="$2, "
    while [ -n "$rest" ]; do
        word=${rest%%, *}
        rest=${rest#*, }
        printf '%s\n' "$1" | grep -qwF -- "$word" || fail "'$word' is missing from the $kind for line $line"
    done
}

# Places and quoted source lines are dropped, so that neither a file's name nor the comment itself supplies a word.
check_comments() {
    grep -nE '// (error|warning|note): ' "$name" | sed -E 's|^([0-9]+):.*// ([a-z]+): |\1 \2 |' >"$work/expected"
    while read -r line kind words; do
        if [ "$kind" = note ]; then
            text=$(sed -nE 's/^([^ ]+ )?(error|warning|note): //p' "$work/said")
        else
            text=$(sed -nE "s/^$name:$line:([0-9]+:)? $kind: //p" "$work/said")
            [ -n "$text" ] || fail "there is no $kind at line $line"
        fi
        check_words "$text" "$words"
    done <"$work/expected"
}

for level in -O0 -O2; do
    build
    if grep -q '// error: ' "$name"; then
        check_refused
        check_comments
        continue
    fi
    [ "$status" -eq 0 ] || fail "the build failed"
    "$work/output/program" || fail "the program failed"
    if grep -q '// warning: ' "$name"; then
        check_comments
        build -Werror
        check_refused
    else
        [ ! -s "$work/said" ] || fail "there should be no message"
    fi
done
