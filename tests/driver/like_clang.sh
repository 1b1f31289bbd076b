#!/bin/sh
# A command gives the messages, the status and the files that it gives with clang, with kernels or without.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

mkdir -p "$work/sources/sub"
cd "$work/sources"
cp "$programs/sum.c" kernel.c
printf '#include <stdio.h>\nint main(void) { printf("%%d\\n", 4950); }\n' >plain.c
echo 'int other(void) { return 1; }' >other.c
echo 'int wrong(void) { return 1 + ; }' >wrong.c
echo 'int other(void);' >other.h
echo '.section .note.GNU-stack, "", %progbits' >empty.S

# shellcheck disable=SC2317 # called through eval
compiler() {
    if [ "$name" = hdcc ]; then
        quick_hdcc "$@"
    else
        "$LLVM_BINDIR/clang" --start-no-unused-arguments -DHEDDLE_SERIAL -isystem "$HEDDLE_INCLUDE" \
            --end-no-unused-arguments "$@"
    fi
}

# Prints all that can be seen of a command, which runs on a fresh copy of the sources.
observe() (
    rm -rf "$work/folder"
    cp -R "$work/sources" "$work/folder"
    cd "$work/folder"
    eval "compiler $1" 2>&1 && echo "status 0" || echo "status $?"
    find . "$TMPDIR" -type f \( -size 0 -printf '%p is empty\n' -o -print \) | sort
    find . -name '*.d' -exec cut -d ' ' -f 1,2 -s {} + | grep : | sort
)

# alike STATUS ARGUMENTS SOURCE...
alike() {
    status=$1 arguments=$2
    shift 2
    for source; do
        for name in clang hdcc; do observe "$source $arguments" | sed 's/^clang-22:/clang:/' >"$work/$name"; done
        diff "$work/clang" "$work/hdcc" >"$work/said" || fail "clang and hdcc differ on: $source $arguments"
        cp "$work/hdcc" "$work/said"
        said "status $status\$"
    done
}

side_files='-O2 -g -gsplit-dwarf -MD -fstack-usage -ftime-trace -fsave-optimization-record'
alike 0 "-c $side_files -o sub/named.obj" plain.c kernel.c
alike 0 "$side_files --coverage -o sub/program && sub/program" kernel.c
alike 0 'other.c -g -gsplit-dwarf -MMD -fstack-usage' plain.c
alike 0 '-c -gsplit-dwarf --serialize-diagnostics list.dia -Wp,-MD,sub/.hidden.d' kernel.c
alike 0 '-save-temps=obj -o sub/program && sub/program' kernel.c
alike 0 '-fprofile-instr-generate -fcoverage-mapping && ./a.out' kernel.c
alike 0 '--compile --output=named.o --write-dependencies' kernel.c

# gcc's flags, and those for the linker, draw their warnings once.
alike 0 '-c -lm -Wl,-z,now -Wlogical-op -finline-limit=9 -Ofast --param max-unroll-times=2' kernel.c
alike 0 '-Wlogical-op -fno-tree-dce -pipe && ./a.out' kernel.c
alike 0 'empty.S -x c - <other.c && ./a.out' plain.c
alike 1 '-c -fno-such-flag' plain.c

alike 1 '-c wrong.c other.c empty.S' plain.c
alike 1 'wrong.c -o other.h' plain.c
alike 1 'missing.c' plain.c
alike 1 '-c other.c -o both.o' plain.c
alike 1 '-c -o sub' plain.c

alike 0 '-c -o /dev/null' plain.c kernel.c
alike 0 '-c -o - >piped.o && compiler piped.o && ./a.out' kernel.c
alike 0 '-S -O2 -g -o - | compiler -x assembler - && ./a.out' kernel.c
alike 0 '-r other.c -o joined.o && compiler joined.o && ./a.out' kernel.c
alike 0 '-O2 -flto other.c -fuse-ld=lld && ./a.out' kernel.c
alike 0 '-O2 -flto=thin -fsanitize=cfi -fvisibility=hidden -fuse-ld=lld && ./a.out' kernel.c
# A clang whose configuration has flags for the linker, as conda-forge's does, goes on to link, and fails.
alike '[01]' '&& compiler -include other.h -c plain.c' other.h
for flag in -dumpversion -dumpmachine -print-file-name=libc.so -print-prog-name=ld; do alike 0 "-c $flag" plain.c; done
