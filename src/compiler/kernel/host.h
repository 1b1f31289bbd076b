// Makes the host module's kernel statements into calls of the runtime.
#pragma once

#include "kernel/kernel.h"

// Deletes the static functions that only device code called, so that their statements are not taken for kernels.
void remove_unused_functions(LLVMModuleRef host);

// `descriptor` is the kernel's struct hd_kernel, or the launcher of a deferred one.
void launch_instead(const struct kernel *kernel, LLVMValueRef descriptor);

// Removes what is left of markers and primitives, and makes a use of an hd_shared variable a run-time error.
void finish_host_module(LLVMModuleRef host);
