// Writes the records of abi/descriptor.h into the host module.
#pragma once

#include "kernel/kernel.h"
#include "settings.h"

// One target's code for each kernel, in order: constants of the host module.
struct target_code {
    const char *target;
    GPtrArray *codes;
};

// Gives each kernel's struct hd_kernel, and registers them when the object is loaded.
GPtrArray *describe_kernels(LLVMModuleRef host, GPtrArray *kernels, GPtrArray *target_codes,
                            const struct settings *settings);
