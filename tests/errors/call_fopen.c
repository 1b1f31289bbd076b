#include <heddle.h>
#include <stdio.h>

static int load(void) {
    FILE *file = fopen("table.txt", "r"); // error: fopen
    return file && fclose(file) == 0;
}
static int prepare(void) { return load() + 1; }
static int solve(void) { return prepare() * 2; }

int main(void) {
    int *out = hd_new(int, 10);
    hd_for(i, 10) out[i] = solve(); // note: load, prepare, solve, hd_host_only
}
