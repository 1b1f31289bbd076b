// Kernels with all that the sanitizers would instrument. With an argument, the host writes out of bounds.
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>

static int step = 1;

static int scaled(int x, const int *table) { return x * table[x % 2] / step; }

int main(int count, char **arguments) {
    int table[2] = {1, 1}, *values = hd_new_unified(int, 1000), *on_host = calloc(1000, sizeof *on_host);
    if (!values || !on_host) abort();
    if (arguments[1]) ((volatile int *)on_host)[998 + count] = 1;
    hd_for(i, 1000) values[i] = scaled((int)i, table);
    long total = 0;
    hd_reduce(+, total) hd_launch(10, 100) {
        hd_shared int cells[100];
        cells[hd_thread_idx().x] = values[hd_global_idx().x];
        hd_barrier();
        total += cells[99 - hd_thread_idx().x];
    }
    printf("%ld %ld %d\n", total, hd_count(on_host, 1000, 0), hd_eval(values[7]));
    hd_free(values);
    free(on_host);
}
