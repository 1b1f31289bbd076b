// How threads map to vector lanes, and the calls through which the cpu target's passes talk about them.
#pragma once

#include "ir/ir.h"

enum { MAX_GROUPS = 8 };

struct lanes {
    unsigned width; // the threads in a vector, a power of two up to 64
    unsigned group; // the lanes of one row of a block, if that is less than the width; else the width
};

// From device/cpu/thread.h.
#define CPU_LANE "hd_cpu_lane"
#define CPU_GROUP "hd_cpu_group"
#define CPU_LANE_IN_GROUP "hd_cpu_lane_in_group"
#define CPU_LEADING "hd_cpu_leading"
#define CPU_FAIL_IF "hd_cpu_fail_if"
#define CPU_BIND "hd_cpu_bind"
#define CPU_SELF "hd_cpu_self"

// From linearisation. `under(mask)` says which lanes run the rest of its block; without it, all do.
// `any(mask)` and `all(mask)` look at every lane.
#define CPU_UNDER "hd_cpu_under"
#define CPU_ANY "hd_cpu_any"
#define CPU_ALL "hd_cpu_all"

// Metadata on a gather or a scatter in shared memory whose lanes are evenly spaced.
#define CPU_COLUMN "hd.column"

// The parameters of cpu_vectors in device/cpu/plan.h. Before phases, the first two are a vector's number and its frame.
enum {
    PARAMETER_VECTOR,
    PARAMETER_FRAME,
    PARAMETER_ARGUMENTS,
    PARAMETER_SPACE,
    PARAMETER_POSITION,
    PARAMETER_SHARED,
    PARAMETER_PARTIALS
};

// Some of the parameters of hd_cpu_copy.run.
enum { ENTRY_ARGUMENTS = 0, ENTRY_SCRATCH = 4 };
