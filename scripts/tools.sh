# shellcheck shell=bash
# Sourced by the other scripts: settles which toolchain is in use, and puts it on PATH.
# Once conda-forge's has been installed it is used whole, since its compilers do not see the system's libraries.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
conda_prefix=$root/.tools/conda

fail() {
    printf 'heddle: %s\n' "$@" >&2
    exit 1
}

use_conda_toolchain() {
    toolchain=conda
    export PATH="$conda_prefix/bin:$PATH"
}

toolchain=system
case ${HEDDLE_PACKAGES:-} in
conda) use_conda_toolchain ;;
debian) ;;
'') if [ -d "$conda_prefix/installed" ]; then use_conda_toolchain; fi ;;
*) fail "HEDDLE_PACKAGES is '$HEDDLE_PACKAGES'; it can be debian or conda" ;;
esac

installer=$(command -v micromamba || command -v mamba || command -v conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")

# from_conda_forge create|install PREFIX PACKAGE...: is silent unless it fails. micromamba's --quiet would hide the cause.
from_conda_forge() {
    local errors
    errors=$("$installer" "$1" --yes --prefix "$2" --override-channels --channel conda-forge "${@:3}" 2>&1 >/dev/null) && return
    printf '%s\n' "$errors" >&2
    return 1
}

# Prints the folder of LLVM 22's programs, or nothing.
llvm_folder() {
    local name names=(llvm-config-22 llvm-config)
    if [ "$toolchain" = conda ]; then names=(llvm-config); fi
    for name in "${names[@]}"; do
        if [[ $("$name" --version 2>/dev/null) == 22.* ]]; then
            "$name" --bindir
            return
        fi
    done
}
