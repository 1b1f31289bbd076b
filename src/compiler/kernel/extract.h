// The target-neutral passes, in order.
#pragma once

#include "kernel/kernel.h"
#include "settings.h"

struct extraction {
    GPtrArray *kernels;   // of struct kernel, in source order
    LLVMModuleRef device; // holds their parts and constants, and nothing else; NULL if there are no kernels
    GPtrArray *deferred;  // the kernels that are left to the link, which are not among `kernels`
    GPtrArray *needed;    // the names of what those use in other files
    GHashTable *taken;    // at the link, as dispatch_calls takes it; otherwise NULL
};

// Takes clang's raw IR. In `host`, each kernel is left as a call for launch_instead to replace. Gives false on errors.
bool extract_kernels(LLVMModuleRef host, const struct settings *settings, struct extraction *extraction);

// The link stage takes the same steps one by one, with other files' functions added to the device module.

// Gives the struct statement that host code may run.
GPtrArray *outline_all(LLVMModuleRef host, const struct settings *settings);
// A statement is a kernel if host code can reach it; the others only ever run as loops inside a thread. Deletes the
// statements' bodies.
GPtrArray *find_kernels(LLVMModuleRef host, GPtrArray *statements, unsigned warp_size);
// Needs `kernels`, and as `device` a copy of the outlined code. Declares in `host` the globals that they capture.
bool build_device_module(LLVMModuleRef host, const struct settings *settings, struct extraction *extraction);

// The function of the host module.
LLVMValueRef written_in(const struct kernel *kernel);
GPtrArray *all_parts(GPtrArray *kernels, LLVMModuleRef device);
