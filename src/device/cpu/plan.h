// What the cpu target tells its device library about one compiled form of a kernel. A plan is a constant, and the
// library is inlined, so every test of a field is settled at compile time. Every field is eight bytes wide.
#pragma once

#include "abi/descriptor.h"

enum { CPU_FINISHED, CPU_FAILED, CPU_BARRIERS_DIFFER };

#define CPU_SIZED_AT_LAUNCH INT64_MAX // as result_bytes

// A partial result of up to this size is copied to a variable, so that it can live in registers.
enum { CPU_SMALL_PARTIAL = 128 };

enum { CPU_TALLY_BYTES = 1 << 20 }; // beyond about the size of a core's cache, a lock is not the main cost

// Where a block is in the grid, or which strips of which row of an hd_for are to run.
struct cpu_position {
    int64_t index[HD_MAX_DIMENSIONS];
    uint64_t first_strip, last_strip;
    uint64_t is_first, is_last; // of the rows that one call of hd_cpu_run_strips runs
};

// The library writes these two functions for one thread of one vector, with the vector's number and its private memory
// as the first parameters. The compiler turns them into functions that run `count` vectors and give a status.
typedef int cpu_vectors(int64_t count, void *frames, const void *arguments, const struct hd_cpu_space *space,
                        const struct cpu_position *position, void *shared, void *partials, struct hd_failure *failure);
typedef int cpu_combine(int64_t count, void *frames, const void *arguments, void *into, const void *from,
                        struct hd_failure *failure);

struct cpu_plan {
    void (*thread)(const void *arguments, void *partial, const int64_t *indices);
    void (*initialise)(const void *arguments, void *partial);
    void (*combine)(const void *arguments, void *into, const void *from);
    cpu_vectors *vectors;
    cpu_combine *combine_one;

    uint64_t kind, dimensions, result_bytes, order_matters, warp_size;
    uint64_t word_bytes;       // 4 or 8, if a partial result is a few words of that size; else 0
    uint64_t width;            // the threads in a vector
    uint64_t is_full;          // hd_launch: every vector is whole. hd_for: whole strips get a copy of their own
    uint64_t is_flat;          // a block has one row
    uint64_t group;            // unless 0, each row of a block is a whole number of groups of so many lanes
    uint64_t needs_short_grid; // so short in x that a thread's index there fits an int with a bit to spare

    // Of the loop whose indices are lanes, which is the last of `dimensions`.
    uint64_t knows_lower;
    int64_t lower;
    int64_t step, extent, block[3]; // 0 if not known

    // A short loop inside that one, which each lane runs itself. Its extent is 0 if there is none.
    int64_t serial_lower, serial_step, serial_extent;
};
