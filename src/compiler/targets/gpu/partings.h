// What a target needs around lockstep.h, if its threads cannot exit.
#pragma once

#include "kernel/divergence.h"

// Leaves the entry point with one return. With meetings, no way may end anywhere else, or the others would wait for the
// thread that took it.
void return_instead_of_exiting(LLVMValueRef entry, bool has_meetings);

// The divergence of an entry point whose block is one row. `thread_index` is the function that gives the hardware's.
Regions *find_partings(LLVMValueRef entry, const char *thread_index, unsigned scope);

// For struct lockstep, where the group is a warp.
LLVMValueRef any_in_warp(LLVMBuilderRef builder, LLVMValueRef wish, void *unused);
