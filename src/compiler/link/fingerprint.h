// A digest of all that decides a kernel's code, and as little else as can be.
#pragma once

#include "kernel/kernel.h"
#include "settings.h"

// `device` holds this kernel alone. Its names lose the numbers that other kernels and files gave them.
char *fingerprint_kernel(struct kernel *kernel, LLVMModuleRef device, const struct settings *settings);
