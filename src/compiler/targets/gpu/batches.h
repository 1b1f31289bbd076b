// Several iterations of an hd_for in one thread, in step, so that their loads are in flight together.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "kernel/kernel.h"

struct batch {
    // void (arguments, partial, indices, long gap): runs `size` iterations whose indices lie `gap` apart along the axis
    // of gpu_batch_axis. NULL, with a size of 1, unless the body is short and has no branches.
    const char *function;
    unsigned size;
};

struct batch build_batch(const struct kernel *kernel, LLVMModuleRef module, LLVMTargetMachineRef machine);
