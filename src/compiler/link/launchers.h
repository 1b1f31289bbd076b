// The host's side of the kernels that the link finishes.
#pragma once

#include "kernel/kernel.h"

// Defines the function that overrides an object's weak launcher.
void define_launcher(LLVMModuleRef host, const char *name, const struct kernel *kernel, LLVMValueRef descriptor);

// Optimises the module and writes it as an object. Reports a failure and gives false.
bool emit_launchers(LLVMModuleRef host, const char *path);
