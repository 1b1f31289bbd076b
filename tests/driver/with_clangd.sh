#!/bin/sh
# clangd reads kernels from a compilation database that names hdcc, and still finds real mistakes.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

needs "$LLVM_BINDIR/clangd"
cp "$programs/kernel_macros.c" "$programs/host_macros.c" .
printf '#include <heddle.h>\nvoid clear(int *p) { hd_for(i, 4) p[j] = 0; }\n' >wrong.c

# check FILE FLAGS
check() {
    printf '[{"directory": "%s", "file": "%s", "arguments": ["%s", %s, "-c", "%s"]}]\n' "$PWD" "$1" "$HDCC" "$2" "$1" \
        >compile_commands.json
    XDG_CONFIG_HOME=$work "$LLVM_BINDIR/clangd" "--check=$1" "--query-driver=**/hdcc" --check-locations=false
}

strict='"-Wall", "-Wextra", "-Wshadow", "-Werror"'
for file in kernel_macros.c host_macros.c; do succeeds check $file "$strict"; done
is_refused check wrong.c "$strict"
said "undeclared identifier 'j'" ' 1 errors'

# The manual's settings, for hdcc's own flags.
sed -n '/^CompileFlags:/,/^```/p' "$tests/../docs/build-systems.md" | sed '$d' >.clangd
succeeds check kernel_macros.c "$strict"', "--hd-targets=cpu", "--hd-report", "-Wno-hd-nested-for"'

# Clang itself still refuses to compile a kernel.
sed -i 's/p\[j\]/p[i]/' wrong.c
is_refused "$LLVM_BINDIR/clang" -O2 "-I$HEDDLE_INCLUDE" -c wrong.c
said '^wrong\.c:2:.*error.*needs hdcc'
