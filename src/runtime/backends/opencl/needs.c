// A SPIR-V module starts with the capabilities that it uses. A driver that lacks one may fail without a word, or crash.
#include <stdio.h>
#include <stdlib.h>

#include "opencl.h"

enum { HEADER_WORDS = 5, CAPABILITY_INSTRUCTION = 2 << 16 | 17, GENERIC_POINTER = 38 };

static const struct {
    uint32_t capability;
    const char *extension, *words;
} needs[] = {
#define NEED(capability, extension, words) {capability, extension, words ": " extension}
    NEED(9, "cl_khr_fp16", "half precision"),
    NEED(10, "cl_khr_fp64", "double precision"),
    NEED(12, "cl_khr_int64_base_atomics", "64-bit atomics"),
    NEED(12, "cl_khr_int64_extended_atomics", "64-bit atomics"),
    NEED(64, "cl_khr_subgroup_ballot", "ballots"),
    NEED(65, "cl_khr_subgroup_shuffle", "shuffles"),
#undef NEED
};

// PoCL 7.1 makes each sub-group call a barrier of the whole work-group. Unless it is told not to, it also repeats a
// load after a barrier instead of keeping its value.
static const char *what_pocl_gets_wrong(const struct hd_opencl_entry *entry) {
    const char *repeats = getenv("POCL_PREGION_VALUE_REMAT");
    if (entry->flags & HD_OPENCL_WARPS_PART) return "warp calls that only some warps of a block make";
    if (entry->flags & (HD_OPENCL_HAS_BARRIERS | HD_OPENCL_HAS_WARPS) && !(repeats && *repeats == '0'))
        return "values that last across a barrier; set POCL_PREGION_VALUE_REMAT=0";
    return NULL;
}

static const char *name_sub_groups(const struct driver_context *device, const struct hd_opencl_entry *entry) {
    static _Thread_local char words[128];
    size_t widest = HD_OPENCL_LANES;
    while (widest > 1 && !(device->sub_group_sizes & widest)) widest /= 2;
    (void)snprintf(words, sizeof words,
                   "sub-groups of %d work-items: cl_intel_required_subgroup_size; build with --hd-warp-size=%zu",
                   (int)entry->lanes, widest);
    return words;
}

const char *what_is_lacking(const struct driver_context *device, const struct hd_opencl_entry *entry) {
    for (const uint32_t *at = entry->spirv + HEADER_WORDS; at[0] == CAPABILITY_INSTRUCTION; at += 2) {
        if (at[1] == GENERIC_POINTER && !device->has_generic_pointers) return "the generic address space";
        for (size_t k = 0; k < sizeof needs / sizeof *needs; k++)
            if (at[1] == needs[k].capability && !has_extension(device, needs[k].extension)) return needs[k].words;
    }
    if (entry->flags & HD_OPENCL_HAS_WARPS && !(device->sub_group_sizes & entry->lanes))
        return name_sub_groups(device, entry);
    return device->is_pocl_cpu ? what_pocl_gets_wrong(entry) : NULL;
}

// PoCL keeps the variables of a whole work-group on the stack of one thread, with what else lasts across a barrier.
bool has_stack_for(const struct driver_context *device, const struct hd_opencl_entry *entry, size_t threads) {
    pthread_attr_t defaults;
    size_t bytes = 0;
    if (!device->is_pocl_cpu || pthread_attr_init(&defaults)) return true;
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    return entry->private_bytes * threads <= bytes / 2;
}
