// The entry point of an hd_for without a reduction.
#include <stddef.h>

#include "builtins.h"
#include "device/gpu/indices.h"

// The compiler keeps a driver from making loop bounds of any later test.
void hd_opencl_end_of_bounds(void);

// Counters come straight from the global id, in all its bits. A driver for a CPU can then see that neighbours' indices
// are consecutive, and can leave the spare work-items out of its loops instead of masking them.
void hd_gpu_iteration_entry(void) {
    const struct hd_gpu_call *call = hd_gpu_call();
    uint64_t dimensions = hd_gpu_plan()->dimensions;
    int64_t x = (int64_t)spirv_global_id(0), y = (int64_t)spirv_global_id(1), z = (int64_t)spirv_global_id(2);
    int64_t idle = -call->first[0];
    if ((x < idle) | (x >= idle + call->count[0]) | (dimensions > 1 && y >= call->count[1]) |
        (dimensions > 2 && z >= call->count[2]))
        return;
    hd_opencl_end_of_bounds();
    set_index(dimensions - 1, (uint64_t)(x - idle));
    if (dimensions > 1) set_index(dimensions - 2, (uint64_t)y);
    if (dimensions == 3) set_index(0, (uint64_t)z);
    if (dimensions > 3) set_outer_indices(dimensions - 2, (uint64_t)(call->first[2] + z));
    hd_gpu_run(hd_gpu_arguments(), NULL, hd_gpu_indices());
}
