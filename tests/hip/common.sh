# shellcheck shell=sh
# Sourced by each test here. Besides what ../support/driver.sh needs, the environment gives STAND_IN, that library's path,
# and ALGORITHMS, which holds a folder of prepare_algorithms.sh for each chip.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# build_for CHIPS LANES ARGUMENT...: compiles for a list of chips, with a pinned warp size or 0, and makes the twins.
build_for() {
    targets=hip:$(echo "$1" | sed 's/,/,hip:/g') lanes=$2
    shift 2
    [ "$lanes" = 0 ] || set -- --hd-warp-size="$lanes" "$@"
    is_silent hdcc --hd-targets="$targets" --hd-cpu-isa=baseline --hd-save-temps -D_GNU_SOURCE -I"$tests/support" "$@"
    set -- ./*.hsaco
    [ ! -e "$1" ] || is_silent sh "$tests/hip/twins.sh" "$lanes"
}

# on CHIPS [SETTING=VALUE...] COMMAND...: runs a command with the stand-in for a machine that has those GPUs.
on() {
    chips=$1
    shift
    env LD_LIBRARY_PATH="$(dirname "$STAND_IN")" HEDDLE_DEVICE=hip HEDDLE_STAND_IN_CHIPS="$chips" \
        HEDDLE_STAND_IN_CODE=".:$ALGORITHMS/$chips" "$@"
}
