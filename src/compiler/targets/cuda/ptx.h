// Writes a module as PTX.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "ir/ir.h"

// Changes the module. The caller frees the text.
char *emit_ptx(LLVMModuleRef module, LLVMTargetMachineRef machine);
