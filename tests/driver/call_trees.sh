#!/bin/sh
# Long chains of calls and long blocks are compiled, and what would grow without bound is refused.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# write_calls LEVELS EXPRESSION: each function gives the expression, in which f is the function before it.
write_calls() {
    awk -v levels="$1" -v expression="$2" 'BEGIN {
        print "#include <heddle.h>\n#include <stdio.h>\nunsigned f1(unsigned x) { return x * x; }"
        for (k = 2; k <= levels; k++) {
            body = expression
            gsub(/f/, "f" k - 1, body)
            print "unsigned f" k "(unsigned x) { return " body "; }"
        }
        print "int main(int count, char **words) { unsigned x = count, sum = 0;"
        print "hd_reduce(+, sum) hd_for(i, 21) sum += f" levels "(x + i);"
        print "for (int i = 0; i < 21; i++) sum -= f" levels "(x + i);"
        print "puts(sum ? \"different\" : \"same\"); }"
    }' >calls.c
}

write_calls 520 "f(x + 7) * x + 1"
is_silent hdcc --hd-cpu-isa=avx2 calls.c -o program
prints same env HEDDLE_DEVICE=cpu ./program
prints same env HEDDLE_DEVICE=check ./program

# Over 20,000 instructions, which get fewer passes.
write_calls 13 "f(x + 1) * 3 ^ f(x >> 1)"
is_silent hdcc --hd-targets=cpu --hd-cpu-isa=avx2 calls.c -o program
prints same env HEDDLE_DEVICE=cpu ./program

write_calls 2100 "f(x)"
is_refused hdcc -c calls.c
said calls.c:2104 "limit of 2000" loop

write_calls 60 "f(x + 1) ^ f(x * 3)"
is_refused hdcc -c calls.c
said calls.c:64 "limit of 400000" split
