#include "pinned.h"

#include <stddef.h>

kernel pinned_block_scan, pinned_compaction, pinned_shuffle_sum, pinned_softmax;

kernel *find_pinned_kernel(const struct workload *workload) {
    if (workload == &block_scan_workload) return pinned_block_scan;
    if (workload == &compaction_workload) return pinned_compaction;
    if (workload == &shuffle_sum_workload) return pinned_shuffle_sum;
    return workload == &softmax_workload ? pinned_softmax : NULL;
}
