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
