// Moves a module that clang compiled for the host to a GPU, keeping the host's layout of all data.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "ir/ir.h"

// Reports what cannot be moved. Without a machine, the triple and the layout stay.
void retarget_module(LLVMModuleRef module, LLVMTargetMachineRef machine);

struct layouts {
    LLVMTargetDataRef host, gpu;
};

bool is_laid_out_alike(struct layouts layouts, LLVMTypeRef type);
