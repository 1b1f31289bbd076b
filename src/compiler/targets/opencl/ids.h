// The numbers of work-items and work-groups.
#pragma once

#include "targets/gpu/entries.h"

#define LOCAL_ID "__spirv_BuiltInLocalInvocationId"
#define SUB_GROUP_ID "__spirv_BuiltInSubgroupLocalInvocationId"

// Leaves the primitives for a thread's lane and warp to stack_warps. Comes before the device library is inlined.
void keep_lanes_and_warps(LLVMModuleRef module);

// Tells LLVM the limits of the ids.
void describe_ids(LLVMModuleRef module);

// How an entry point's work-group is laid out: HD_OPENCL_KEEPS_SHAPE, HD_OPENCL_STACKS_WARPS or neither.
unsigned layout_of_group(const struct entry *entry);

// Tells LLVM the limits that a constant shape sets, with HD_OPENCL_KEEPS_SHAPE.
void limit_to_shape(LLVMValueRef function, const struct entry *entry);

struct rows {
    unsigned lanes, warp_size; // a row holds whole warps
    bool are_sub_groups;
};

// Makes code for a block of one row fit HD_OPENCL_STACKS_WARPS. A driver's vectoriser then sees that a warp's number is
// the same in all its lanes, and that theirs are consecutive.
void stack_warps(LLVMValueRef function, const struct entry *entry, struct rows rows);
