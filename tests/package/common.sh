# shellcheck shell=sh
# Sourced by each test of this folder.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# shellcheck disable=SC2034 # used by the tests
checkout=$(dirname "$tests")
PATH=$CMAKE_FOLDER:$PATH
unset MAKEFLAGS DESTDIR
cp -R "$tests/package/project" project

# builds_project FOLDER [CMAKE-FLAG...]
builds_project() {
    folder=$1
    shift
    succeeds cmake -S project -B "$folder" -DCMAKE_RULE_MESSAGES=OFF "$@"
    succeeds cmake --build "$folder"
    runs_programs "$folder"
}

# runs_programs FOLDER [EMULATOR...]
runs_programs() {
    folder=$1
    shift
    prints "14850 34" "$@" "$folder/app"
    prints "14850 34" "$@" "$folder/serial_app"
    prints "4950 1" "$@" "$folder/without_kernels"
}

# carries_licences PREFIX
carries_licences() {
    succeeds cat "$1/share/doc/heddle/copyright"
    said libclc
    [ "$HEDDLE_HAS_LIBCLC" = ON ] || return 0
    succeeds cat "$1"/share/doc/heddle/licences/libclc/*
    said 'LLVM Exceptions to the Apache 2.0' 'TERMS AND CONDITIONS FOR USE'
}
