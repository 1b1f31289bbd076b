// Heddle and its peers.
#ifndef BENCH_CPU_SIDES_H
#define BENCH_CPU_SIDES_H

enum side_index {
    HEDDLE,
    GCC,
    CLANG,
    ISPC,
    ISPC_DOUBLE,
    INTEL,
    INTEL_8,
    INTEL_16,
    INTEL_32,
    POCL,
    STL,
    THRUST_OMP,
    THRUST_TBB,
    HIGHWAY,
    HEDDLE_OPENCL,
    HEDDLE_OPENCL_16,
    SIDE_COUNT
};

// Sets of sides.
#define ONLY(side) (1u << (side))
enum {
    OPENMP = ONLY(GCC) | ONLY(CLANG),
    ANY_ISPC = ONLY(ISPC) | ONLY(ISPC_DOUBLE),
    CPU_STYLE = OPENMP | ANY_ISPC,
    ANY_INTEL = ONLY(INTEL) | ONLY(INTEL_8) | ONLY(INTEL_16) | ONLY(INTEL_32),
    GPU_STYLE = ANY_INTEL | ONLY(POCL),
    THRUST = ONLY(THRUST_OMP) | ONLY(THRUST_TBB),
    LIBRARIES = ONLY(STL) | THRUST | ONLY(HIGHWAY),
    ANY_HEDDLE_OPENCL = ONLY(HEDDLE_OPENCL) | ONLY(HEDDLE_OPENCL_16),
    PEERS = CPU_STYLE | GPU_STYLE | LIBRARIES,
};

// A side with another device and no module is Heddle on that device.
struct side {
    const char *name;
    const char *device; // of Heddle's: it runs the kernels if there is no module, and holds the arrays in any case
    const char *module; // the library MODULE-ISA.so
    const char *prefix; // of the module's kernels
    const char *runtime;
    int lanes;         // of a sub-group or a warp, if it is pinned
    const char *needs; // what must be installed for the module to be built
};

extern const struct side sides[SIDE_COUNT];

#endif
