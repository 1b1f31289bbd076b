// The benchmark's classes and its matrix, which is a weighted sum of outer products of sparse random vectors.
#include "cg.h"

#include <ctype.h>
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>

// S to B and their zetas are NASA's. T is for slow devices, and its zeta comes from dense solves by LAPACK.
static const struct problem problems[] = {
    {'T', 50, 3, 2, 10, 2.1114829945390},      {'S', 1400, 7, 15, 10, 8.5971775078648},
    {'W', 7000, 8, 15, 12, 10.362595087124},   {'A', 14000, 11, 15, 20, 17.130235054029},
    {'B', 75000, 13, 75, 60, 22.712745482631},
};
enum { MOST_VECTOR_ENTRIES = 14 };
static const double last_weight = 0.1;

const struct problem *find_problem(const char *name) {
    for (size_t k = 0; k < sizeof problems / sizeof *problems; k++)
        if (toupper((unsigned char)name[0]) == problems[k].name && !name[1]) return &problems[k];
    return NULL;
}

void *checked(void *memory) {
    if (memory) return memory;
    fputs("cg: out of memory\n", stderr);
    exit(1);
}

// x <- 5^13 x mod 2^46, as a fraction.
static double draw(uint64_t *state) {
    *state = *state * 1220703125 % (1ULL << 46);
    return ldexp((double)*state, -46);
}

struct sparse_vector {
    int count, places[MOST_VECTOR_ENTRIES];
    double values[MOST_VECTOR_ENTRIES];
};

// Random values in distinct random places, and then 1/2 in the place `own`.
static struct sparse_vector draw_vector(const struct problem *problem, int own, uint64_t *state) {
    struct sparse_vector v = {0};
    double range = exp2(ceil(log2(problem->n)));
    while (v.count < problem->vector_entries) {
        v.values[v.count] = draw(state);
        int place = v.places[v.count] = (int)(range * draw(state));
        if (place < problem->n && hd_find(v.places, v.count, place) == v.count) v.count++;
    }
    long slot = hd_find(v.places, v.count, own);
    if (slot == v.count) v.places[v.count++] = own;
    v.values[slot] = 0.5;
    return v;
}

struct matrix make_matrix(const struct problem *problem) {
    long n = problem->n, width = problem->vector_entries + 1, room = n * (width * width + 1), count = 0;
    long *keys = checked(calloc(room, sizeof *keys)); // row * n + column
    double *values = checked(calloc(room, sizeof *values));

    uint64_t state = 314159265;
    draw(&state); // the benchmark skips one
    for (int i = 0; i < n; i++) {
        struct sparse_vector v = draw_vector(problem, i, &state);
        double weight = pow(last_weight, (double)i / n);
        for (int r = 0; r < v.count; r++)
            for (int c = 0; c < v.count; c++) {
                keys[count] = v.places[r] * n + v.places[c];
                values[count++] = weight * (v.values[r] * v.values[c]);
            }
        keys[count] = i * n + i;
        values[count++] = last_weight - problem->shift;
    }

    // Algorithms work on host memory too. These two add up the terms that fall on one entry.
    hd_sort_by_key(keys, values, count);
    count = hd_reduce_by_key(keys, values, keys, values, count);

    struct matrix a = {problem->n, checked(calloc(n + 1, sizeof(int))), checked(calloc(room, sizeof(int))), values};
    for (long k = 0; k < count; k++) {
        a.columns[k] = (int)(keys[k] % n);
        a.starts[keys[k] / n + 1] = (int)k + 1; // no row is empty
    }
    free(keys);
    return a;
}

void free_matrix(struct matrix a) {
    free(a.starts);
    free(a.columns);
    free(a.values);
}
