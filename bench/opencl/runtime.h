// Runs OpenCL C kernels on the harness's own arrays, which both runtimes take as shared virtual memory.
#ifndef BENCH_OPENCL_RUNTIME_H
#define BENCH_OPENCL_RUNTIME_H

#include "job.h"

#include <stddef.h>

struct launch {
    const char *file, *name;
    const void *arrays[MAX_INPUTS + 2]; // up to a NULL. The job's extent follows them
    size_t global[3], local[3];         // up to a 0. With no local size, the runtime chooses one
};

// Builds the kernel unless `*built` holds it, runs it and waits. Ends the process if any of that fails.
void run_kernel(void **built, const struct job *job, const struct launch *launch);

#define RUN(...)                                                                                                       \
    do {                                                                                                               \
        static void *built;                                                                                            \
        run_kernel(&built, job, &(struct launch){__VA_ARGS__});                                                        \
    } while (0)

// The size of a sub-group in the kernels that use them.
int warp_lanes(void);

#endif
