#!/bin/sh
# The tarball serves a project whose compiler is not hdcc, wherever it is unpacked.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

licence=$(sed -n 's/^set(CPACK_HEDDLE_MISSING_LICENCE "\(.*\)")/\1/p' "$HEDDLE_BUILD/CPackConfig.cmake")
[ -z "$licence" ] || skip "This build cannot be packaged, for want of $licence."
is_refused cpack --config "$HEDDLE_BUILD/CPackConfig.cmake" -G TGZ -B "$PWD" -D CPACK_HEDDLE_MISSING_LICENCE=absent
said 'must carry its licence'

succeeds cpack --config "$HEDDLE_BUILD/CPackConfig.cmake" -G TGZ -B "$PWD"
prefix="$PWD/à part"
mkdir "$prefix"
succeeds tar -xf heddle-*.tar.gz -C "$prefix" --strip-components=1
carries_licences "$prefix"

builds_project build "-DCMAKE_PREFIX_PATH=$prefix"
succeeds "$prefix/bin/heddle-info"
said 'chosen: cpu'

# A change to a header reaches what hdcc compiles.
sed -i 's/FACTOR = 3/FACTOR = 2/' project/scale.h
succeeds cmake --build build --target app
prints "9900 34" build/app

is_refused cmake --build build --target kernels_without_hdcc
said 'error.*hdcc'
