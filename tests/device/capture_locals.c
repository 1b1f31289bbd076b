// A kernel sees the local variables that it names as they were at the launch.
#include <complex.h>

#include "device.h"

enum { N = 70 };

static void scalars_of_every_size(int seed) {
    bool flag = seed > 0;
    signed char tiny = (signed char)-seed;
    double real = seed + 0.5;
    unsigned short narrow = (unsigned short)(65000 + seed);
    long wide = (long)seed << 40;
    float single = (float)seed / 4;
    double complex pair = seed + 2.0 * seed * I;
    register int kept = seed * 3;
    volatile int changing = seed * 5;
    CHECK_VALUES(N, flag + tiny * i + (long)(real * 2) + narrow + wide + (long)(single * 4) + (long)cimag(pair) * 100 +
                        kept + changing);
}

static void values_are_those_of_the_launch(void) {
    int *out = ZEROED(int, 8 * N), table[3] = {0};
    struct {
        char tag;
        int value;
    } record = {'r', 0};
    for (int round = 0; round < 8; round++) {
        table[round % 3] = round;
        record.value = 100 * round;
        hd_for(i, N) out[round * N + i] = table[round % 3] + record.value;
        table[round % 3] = record.value = -1;
    }
    WAIT();
    for (int k = 0; k < 8 * N; k++) CHECK_EQUAL(out[k], k / N * 101);
    hd_free(out);
}

struct large {
    long values[9];
    struct {
        short low, high;
    } limits[3];
};

struct small {
    float x;
    int y;
};

static long look_up(const struct large *large, long i) { return large->values[i % 9] + large->limits[i % 3].high; }

// The calling convention passes one in memory, splits the other into a register, and returns through a pointer.
static struct large parameters_and_results(struct large large, struct small small) {
    struct large result = large;
    result.values[4] = -44;
    CHECK_VALUES(N, look_up(&large, i) * 1000 + look_up(&result, i) + (long)small.x * small.y);
    return result;
}

static void arrays_keep_their_type(void) {
    short grid[5][7];
    for (int k = 0; k < 35; k++) grid[k / 7][k % 7] = (short)scramble(k);
    char text[] = "weaving";
    CHECK_VALUES(N, grid[i % 5][i % 7] + text[i % 8] + (long)sizeof grid);
}

// Beyond what a GPU takes as a kernel's parameters.
static void a_large_array(void) {
    int table[15000], *out = ZEROED(int, 2 * 15000);
    for (int round = 0; round < 2; round++) {
        for (int k = 0; k < 15000; k++) table[k] = k + round;
        hd_for(i, 15000) out[round * 15000 + i] = table[14999 - i];
    }
    memset(table, 0, sizeof table);
    WAIT();
    for (int k = 0; k < 2 * 15000; k++) CHECK_EQUAL(out[k], 14999 - k % 15000 + k / 15000);
    hd_free(out);
}

static void pointers_to_variable_length_arrays(int planes, int rows, int columns) {
    long (*cube)[rows][columns] = zeroed_bytes(planes * sizeof *cube);
    int extent = rows * columns;
    rows = columns = -1; // the type keeps the extents that it was declared with
    hd_for(k, planes)
        hd_for(n, extent) {
            long width = LENGTH(cube[0][0]);
            cube[k][n / width][n % width] = k * extent + n + (long)sizeof *cube;
        }
    WAIT();
    for (long k = 0; k < planes * extent; k++) CHECK_EQUAL(((long *)cube)[k], k + extent * (long)sizeof(long));
    CHECK_EQUAL(rows, columns);
    hd_free(cube);
}

static void transpose(int n, int m, int to[m][n], int from[n][m]) {
    hd_for(j, m)
        hd_for(i, n) to[j][i] = from[i][j];
}

static void variable_length_parameters(void) {
    int *from = ZEROED(int, 19 * 34), *to = ZEROED(int, 19 * 34);
    for (int k = 0; k < 19 * 34; k++) from[k] = k;
    transpose(19, 34, (int (*)[19])to, (int (*)[34])from);
    WAIT();
    for (int k = 0; k < 19 * 34; k++) CHECK_EQUAL(to[k], k % 19 * 34 + k / 19);
    hd_free(from);
    hd_free(to);
}

// `end` stays a host pointer into the original, although the kernel gets a copy of the array.
static void host_pointers_are_carried_unchanged(void) {
    int table[4] = {1, 2, 3, 4}, *begin = table, *end = table + 4, **out = ZEROED(int *, 5);
    hd_for(i, 4) out[i] = end - begin == 4 ? end - table[i] : NULL;
    WAIT();
    for (int k = 0; k < 4; k++) CHECK(out[k] == &table[3 - k]);
    hd_free(out);
}

static void addresses_made_in_the_kernel_are_of_its_copy(void) {
    int table[6] = {3, 1, 4, 1, 5, 9}, other = 26;
    CHECK_WRITES(int, N, N, {
        const int *chosen = i % 2 ? &other : &table[i % 6];
        for (const int *p = table; p != table + i % 7; p++) out[i] += *p * *chosen;
    });
}

int main(void) {
    scalars_of_every_size(0);
    scalars_of_every_size(7);
    values_are_those_of_the_launch();
    struct large large = {{1, 2, 3, 4, 5, 6, 7, 8, 9}, {{0, 10}, {0, 20}, {0, 30}}};
    CHECK_EQUAL(parameters_and_results(large, (struct small){3, 5}).values[4], -44);
    arrays_keep_their_type();
    a_large_array();
    pointers_to_variable_length_arrays(3, 5, 11);
    pointers_to_variable_length_arrays(2, 17, 1);
    variable_length_parameters();
    host_pointers_are_carried_unchanged();
    addresses_made_in_the_kernel_are_of_its_copy();
    return verdict();
}
