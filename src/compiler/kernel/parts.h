// Builds a kernel's functions in the device module, around its outlined bodies.
#pragma once

#include "kernel/kernel.h"

// `declarations` are those of the host function that the kernel is written in.
void build_parts(struct kernel *kernel, LLVMModuleRef device, GHashTable *declarations);
