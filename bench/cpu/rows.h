// The rows of the comparison on the CPU.
#ifndef BENCH_CPU_ROWS_H
#define BENCH_CPU_ROWS_H

#include "harness/workload.h"

// What a row is, which settles its targets.
enum trait {
    LOOP = 1 << 0,        // an hd_for
    INTENSE = 1 << 1,     // that diverges, or is mostly maths
    BLOCKS = 1 << 2,      // an hd_launch without shuffles
    SHUFFLES = 1 << 3,    // one with shuffles or ballots
    GRID_STRIDE = 1 << 4, // the grid-stride dot product
    TREE = 1 << 5,        // the tree reduction
    TILED = 1 << 6,       // the matrix product
    EMPTY = 1 << 7,
    SHORT = 1 << 8, // too short to gain from threads
    ALGORITHM = 1 << 9,
};

enum size { SMALL, LARGE, SIZE_COUNT };

struct row {
    const char *name;
    const struct workload *workload;
    unsigned traits;
    long extents[SIZE_COUNT]; // 0 if there is no such size
};

extern const char *const size_names[SIZE_COUNT];
extern const struct row rows[];
extern const int row_count;

#endif
