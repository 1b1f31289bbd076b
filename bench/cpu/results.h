// What a run has measured.
#ifndef BENCH_CPU_RESULTS_H
#define BENCH_CPU_RESULTS_H

#include "rows.h"
#include "worker.h"

#include <glib.h>

enum state { ABSENT, RIGHT, WRONG, FAILED };

struct outcome {
    enum state state;
    int rounds;
    double best, median, worst; // seconds a call
};

// One row at one size.
struct cell {
    const struct row *row;
    enum size size;
    long n;
    struct outcome outcomes[SIDE_COUNT];
};

// The cells of one setting.
struct sheet {
    struct setting setting;
    GArray *cells;
    char *descriptions[SIDE_COUNT]; // of the sides that ran
};

struct results {
    GArray *sheets;
    GPtrArray *notes; // what is left out, and why
};

#define array_foreach(type, item, array)                                                                               \
    for (type *item = (type *)(array)->data; item < (type *)(array)->data + (array)->len; item++)

extern const char *const state_names[];

// The fastest of a set of sides among those that were right, or -1.
int fastest(const struct cell *cell, unsigned set);

// Heddle's speed over that of the fastest of a set, or NaN.
double ratio(const struct cell *cell, unsigned set);
// The same for any side.
double ratio_of(const struct cell *cell, unsigned subjects, unsigned set);

// "1M", "512²". The caller frees it.
char *describe_size(const struct cell *cell);

// "avx2, 2 threads". The caller frees it.
char *describe_setting(struct setting setting);

// Adds a sentence to the notes unless they have it.
G_GNUC_PRINTF(2, 3) void add_note(struct results *results, const char *format, ...);

#endif
