// The target-neutral passes, in order.
#pragma once

#include "kernel/kernel.h"
#include "settings.h"

struct extraction {
    GPtrArray *kernels;   // of struct kernel, in source order
    LLVMModuleRef device; // holds their parts and constants, and nothing else; NULL if there are no kernels
};

// Takes clang's raw IR. In `host`, each kernel is left as a call for launch_instead to replace. Gives false on errors.
bool extract_kernels(LLVMModuleRef host, const struct settings *settings, struct extraction *extraction);
