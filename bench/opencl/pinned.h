// Heddle's kernels that use warps, built again with --hd-warp-size=16.
#ifndef BENCH_OPENCL_PINNED_H
#define BENCH_OPENCL_PINNED_H

#include "harness/workload.h"

// NULL for any other workload, whose kernel would be no different.
kernel *find_pinned_kernel(const struct workload *workload);

#endif
