// Finds what is constant at each launch, so that a literal block size, an element count or a function's name
// specialises the kernel. The address of data never flows in: a kernel's copy of a variable has an address of its own.
#pragma once

#include "kernel/kernel.h"

// `kernels` are those written in one host function. Sets their `constants` and known geometry.
void find_constants(LLVMValueRef function, GPtrArray *kernels, LLVMModuleRef device);
