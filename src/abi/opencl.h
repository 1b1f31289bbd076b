// What hd_gpu_code.module points at in an "opencl" image. Part of the layout that descriptor.h versions.
//
// Each entry point is a SPIR-V module of its own. So a driver compiles only the kernels that run, and a device that
// lacks a capability refuses only those that declare it.
#pragma once

#include "gpu.h"

// An entry point has these before the two parameters of gpu.h.
enum hd_opencl_parameter {
    HD_OPENCL_CONSTANTS, // a copy of the object's, in device memory
    HD_OPENCL_SHARED,    // local memory: own_shared_bytes and the block's shared_bytes
    HD_OPENCL_EXCHANGE,  // local memory: a word for each thread, if shuffles go through it
    HD_OPENCL_CALL,
    HD_OPENCL_ARGUMENTS,
};

enum {
    HD_OPENCL_LANES = 32,             // of a warp, unless fewer are pinned
    HD_OPENCL_MOST_GROUPS = 1 << 21,  // along an axis of one launch, so that work-items can be counted in 31 bits
    HD_OPENCL_PARAMETER_BYTES = 1024, // the least that OpenCL lets a device take
};

// The numbers of specialisation constants. Each has 32 bits, and is 0 unless set.
enum hd_opencl_specialisation {
    HD_OPENCL_SHUFFLE_IN_MEMORY = 1,
    HD_OPENCL_RUN_ALONE = 2, // the work-group is one work-item, which runs all the block's tiles
    // Hides some code from a driver that would optimise it wrongly. The launch must have three dimensions.
    HD_OPENCL_HIDE_ZERO = 3,
};

// With neither of the flags about its work-group, an entry point uses only global ids, so any shape will do.
enum hd_opencl_flag {
    HD_OPENCL_KEEPS_SHAPE = 1, // its work-group is hd_gpu_call.block, and not one padded row
    HD_OPENCL_SHUFFLES = 2,    // it has HD_OPENCL_SHUFFLE_IN_MEMORY
    HD_OPENCL_HAS_WARPS = 4,   // it needs sub-groups of `lanes`
    HD_OPENCL_WARPS_PART = 8,  // some sub-groups of a block may make a call that others do not
    HD_OPENCL_ARGUMENTS_IN_BUFFER = 16,
    HD_OPENCL_STACKS_WARPS = 32, // its work-group is the padded row, cut into rows of `lanes`
    HD_OPENCL_HAS_BARRIERS = 64,
    HD_OPENCL_MAY_RUN_ALONE = 128,   // it has HD_OPENCL_RUN_ALONE
    HD_OPENCL_HAS_HIDDEN_ZERO = 256, // it has HD_OPENCL_HIDE_ZERO
};

struct hd_opencl_entry {
    const char *name;
    const uint32_t *spirv;
    uint64_t spirv_bytes;
    uint64_t flags;        // enum hd_opencl_flag
    uint64_t lanes;        // a power of two, up to HD_OPENCL_LANES
    uint64_t vector_lanes; // how many work-items a CPU had best run as a vector; 0 leaves that to the driver
    uint64_t call_bytes;
    uint64_t argument_bytes; // a parameter that holds them is rounded up to 8
    uint64_t own_shared_bytes;
    uint64_t private_bytes; // of each thread's variables in memory
};

struct hd_opencl_module {
    uint64_t entry_count;
    const struct hd_opencl_entry *entries;

    const void *constants; // their copy is aligned to HD_MAX_ALIGNMENT
    uint64_t constant_bytes;
    uint64_t address_count;
    const uint64_t *addresses; // the offsets of the words, aligned or not, to which the copy's address must be added
};
