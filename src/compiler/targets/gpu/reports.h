// How a kernel reaches the host: its failures and its printf calls.
#pragma once

#include "targets/gpu/entries.h"

// Numbers the places where a part can fail, adding each to `built->sites`.
void lower_failure_sites(struct gpu_kernel *built, enum kernel_part part, LLVMValueRef function, LLVMModuleRef host);

// The one function of the device library that is not inlined.
#define GPU_PRINT "hd_gpu_print"

// Makes each printf write a record. Reports the calls that a GPU cannot make.
void lower_prints(const struct kernel *kernel, LLVMValueRef function);

// A thread that fails only exits, so blocks may wait for one another only if none can. Comes before
// lower_failure_sites.
void lower_blocks_may_wait(LLVMValueRef thread);

void refuse_wide_atomics(const struct kernel *kernel, LLVMValueRef function);
