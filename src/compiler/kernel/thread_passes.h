// Steps on one thread's function that the cpu and GPU targets share.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "ir/ir.h"

// Optimises without changing which lanes take part in any call.
void optimise_thread(LLVMValueRef function, LLVMTargetMachineRef machine);

// Puts a function in the form that kernel/regions.h needs, and removes the marks of kernel/convergence.h.
void prepare_control_flow(LLVMValueRef function);

// Whether an edge is one that those marks left behind.
bool is_never_taken(LLVMBasicBlockRef from, LLVMBasicBlockRef to);

void forget_alias_scopes(LLVMValueRef instruction);
