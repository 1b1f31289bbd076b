// Refuses what no device can run.
#pragma once

#include "kernel/kernel.h"

// Takes a part of a kernel with everything inlined.
void verify_kernel_part(const struct kernel *kernel, enum kernel_part part, LLVMValueRef function);

// Why no hd_launch can hold an instruction, or NULL.
const char *refusal_of(LLVMValueRef instruction);

// void (int size): stands in each function that the link takes from a file with a pinned warp size.
#define PINNED_WARP_SIZE "hd.pinned"

// Whether a kernel may call a function of this name without a definition.
bool is_device_function(const char *name);
bool is_cpu_intrinsic(const char *name);
// A weak declaration counts as a pointer, since it may be null.
bool is_pointer_call(LLVMValueRef instruction);

// The place to blame for something at `location`, and the notes that lead from there back to its kernel.
struct place place_in_kernel(const struct kernel *kernel, LLVMMetadataRef location);
void note_way_to(const struct kernel *kernel, LLVMMetadataRef location);

// Whether an alloca is a variable-length array, or a call of alloca.
bool is_dynamic_local(LLVMValueRef alloca);
// What a local variable adds to a thread's memory. A small one lives in registers, and adds nothing.
uint64_t bytes_in_memory(LLVMValueRef alloca);

bool is_shared_variable(LLVMValueRef global);
// The global variables and functions whose addresses an instruction uses, if `seen` does not have them yet.
void collect_addressed_globals(LLVMValueRef instruction, GHashTable *seen, GPtrArray *globals);
