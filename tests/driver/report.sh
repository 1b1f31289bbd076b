#!/bin/sh
# --hd-report describes each kernel on stderr, and finds no gather where lanes are consecutive.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

# The sources are copied so that no word of the report comes from their path.
report() {
    cp "$programs/$1.c" kernels.c
    hdcc -O2 --hd-report -Wno-hd-nested-for -c kernels.c >printed 2>"$work/said" || fail "$1.c did not build"
    [ ! -s printed ] || fail "the report belongs on stderr"
}

report stencil
said "kernels.c:$(line_of kernels.c hd_for)[^0-9]" '2 dimensions' next previous width weight '[0-9]+ bytes'
did_not_say gather scatter merged

report tiled_product
said "kernels.c:$(line_of kernels.c hd_launch)[^0-9]"
did_not_say gather scatter merged

report indirect
said "kernels.c:$(line_of kernels.c '= from[order[i]]')[^0-9].*gather"
said "kernels.c:$(line_of kernels.c 'to[order[i]] =')[^0-9].*scatter"
said "kernels.c:$(line_of kernels.c 'hd_for(k, i)')[^0-9].*merged"
said '1 dimension'
said "kernels.c:$(line_of kernels.c 'while (key')[^0-9].*diverges"
said "kernels.c:$(line_of kernels.c '&counts[key]')[^0-9].*atomic operation runs one lane at a time"
said "kernels.c:$(line_of kernels.c '&bins[key]')[^0-9].*locks once for each lane" 'call of tgammaf runs one lane'
did_not_say "kernels.c:$(line_of kernels.c 'to[i][0] =')[^0-9].*(gather|scatter)"

report blocks
said "kernels.c:$(line_of kernels.c 'hd_launch(4, threads)')[^0-9].*not a constant"
said "kernels.c:$(line_of kernels.c 'hd_shfl(own')[^0-9].*run time"
said "kernels.c:$(line_of kernels.c hd_barrier)[^0-9].*1 value \(4 bytes\)"
said "kernels.c:$(line_of kernels.c 'hd_dim(10, 10)')[^0-9].*rows of 10" '100 threads'
did_not_say "kernels.c:$(line_of kernels.c hd_shfl_xor)[^0-9]"
