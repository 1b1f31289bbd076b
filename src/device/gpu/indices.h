// From the counters of an hd_for, which start at 0, to its indices.
#pragma once

#include "device/gpu/entry.h"

static inline uint64_t step_of(uint64_t axis) {
    int64_t known = hd_gpu_plan()->step[axis];
    return (uint64_t)(known ? known : hd_gpu_call()->axes[axis].step);
}

static inline void set_index(uint64_t axis, uint64_t counter) {
    int64_t index = (int64_t)((uint64_t)hd_gpu_call()->axes[axis].lower + counter * step_of(axis));
    int64_t least = hd_gpu_plan()->least_index[axis];
    __builtin_assume(index >= least);
    hd_gpu_indices()[axis] = index;
}

// Sets the indices of the outermost `count` loops from their place in row-major order.
static inline void set_outer_indices(uint64_t count, uint64_t number) {
#pragma clang loop unroll(full)
    for (uint64_t axis = count - 1; axis; axis--) {
        uint64_t extent = (uint64_t)hd_gpu_call()->axes[axis].extent;
        set_index(axis, number % extent);
        number /= extent;
    }
    set_index(0, number);
}
