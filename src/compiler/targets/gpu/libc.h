// The C library of GPU kernels.
#pragma once

#include "ir/ir.h"

// Turns what a GPU has no exact instruction for into calls, and links in the functions that are then used, as internal
// ones. The module has the GPU's triple, and is optimised afterwards. Reports a failure and gives false.
bool link_gpu_libc(LLVMModuleRef module, const char *library_path);
