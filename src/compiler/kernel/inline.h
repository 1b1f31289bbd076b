// Inlines everything that kernels call, so that each of their parts is one function.
#pragma once

#include "kernel/kernel.h"

// Reports what stands in the way: recursion, variadic definitions, CPU intrinsics and kernels that are too large.
// A call through a pointer is inlined if the pointer turns out to be a constant.
void inline_kernels(LLVMModuleRef device, GPtrArray *kernels);
