// The passes that take a thread's function to one that runs a block, in order.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "targets/cpu/phases.h"
#include "targets/cpu/widen.h"

// Takes a function with everything inlined. Gives the one that replaces it.
LLVMValueRef vectorize(LLVMValueRef function, struct widening *widening, struct frames *frames,
                       LLVMTargetMachineRef machine);
