#!/bin/sh
# FetchContent builds Heddle from a git URL, and leaves the parent project as it was.
# shellcheck source=tests/package/common.sh
. "$(dirname "$0")/common.sh"

# The files as they are now, committed or not.
export GIT_CONFIG_GLOBAL=/dev/null
mkdir heddle
for part in CMakeLists.txt cmake include src; do cp -R "$checkout/$part" heddle; done
succeeds git -C heddle init --initial-branch=main
succeeds git -C heddle add .
succeeds git -C heddle -c user.name=test -c user.email=test@example.org commit --message=Heddle

# Without a build type nothing is optimised, which is the quickest.
build="$PWD/bâti ici"
builds_project "$build" "-DHEDDLE_URL=file://$PWD/heddle" -DHEDDLE_TARGETS=cpu -DHEDDLE_CPU_ISA=baseline \
    "-DHEDDLE_LLVM_CONFIG=$LLVM_BINDIR/llvm-config" "-DCMAKE_C_COMPILER_LAUNCHER=$tests/package/borrow-passes"

succeeds ctest --test-dir "$build" --show-only
said 'Total Tests: 1$'
succeeds cmake --install "$build" --prefix "$PWD/installed"
[ "$(find installed -type f)" = installed/bin/app ] || fail "only the parent's program should be installed"
for stray in compile_commands.json CPackConfig.cmake bin lib include; do
    [ ! -e "$build/$stray" ] || fail "Heddle made $stray in the parent's folder"
done

is_refused "$build/_deps/heddle-build/bin/hdcc" --hd-targets=check -c "$programs/sum.c"
said "built without the target 'check'"
