// The steps that every GPU target takes, from the kernels' parts to optimised entry points, and their descriptions.
#pragma once

#include "targets/gpu/entries.h"
#include "targets/target.h"

// Gives a struct gpu_kernel for each kernel, and leaves the device module with their entry points.
GPtrArray *build_gpu_kernels(const struct target_job *job, const struct gpu_model *model);

// Links in the C library. Reports a failure and gives false.
bool complete_gpu_kernels(LLVMModuleRef module, const char *libc_path, LLVMTargetMachineRef machine);
void optimise_gpu_kernels(LLVMModuleRef module, GPtrArray *entries, LLVMTargetMachineRef machine);

// Fills in `job->codes`. `code` is a constant of the host module, and `initialiser` may be NULL.
void describe_gpu_kernels(const struct target_job *job, GPtrArray *built, LLVMValueRef code, uint64_t code_bytes,
                          const char *initialiser);

// The primitives that these steps handle, for struct target.
extern const char *const gpu_lowered_primitives[];
