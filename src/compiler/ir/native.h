// Machine code for the processor that runs the host's code.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "ir/ir.h"

// Whether kernels can be compiled for the module's architecture.
bool ir_is_native(LLVMModuleRef module);
// For position-independent, optimised code. Each function's attributes choose its instruction set.
LLVMTargetMachineRef ir_native_machine(LLVMModuleRef module);
// Reports a failure and gives false. Changes the module.
bool ir_emit(LLVMModuleRef module, const char *path, LLVMCodeGenFileType type);
