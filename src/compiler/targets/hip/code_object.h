// From an optimised module to the shared object that AMD's runtime loads.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "ir/ir.h"

// `linker` is the path of ld.lld. Reports a failure and gives NULL.
GBytes *emit_code_object(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *linker);
