// Writes the records of abi/descriptor.h into the host module.
#pragma once

#include "kernel/kernel.h"

// One target's code for each kernel, in order: constants of the host module.
struct target_code {
    const char *target;
    GPtrArray *codes;
};

// `target_codes` holds a struct target_code for each target. Gives the list of struct hd_image for one kernel of them.
LLVMValueRef describe_images(LLVMModuleRef host, unsigned number, GPtrArray *target_codes);

// Gives the kernel's struct hd_kernel.
LLVMValueRef describe_kernel(LLVMModuleRef host, const struct kernel *kernel, LLVMValueRef images,
                             unsigned image_count);

// Calls a function of the runtime from llvm.global_ctors or llvm.global_dtors.
void call_from_list(LLVMModuleRef host, const char *list, const char *callee, LLVMValueRef argument);

// Adds the constructor and the destructor that tell the runtime of them.
void register_kernels(LLVMModuleRef host, GPtrArray *descriptors, unsigned warp_size);
