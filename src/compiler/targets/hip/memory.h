// Moves what a module in the host's layout keeps in memory to the address spaces where AMD's back end needs it.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "ir/ir.h"

// Also gives the module the machine's triple and layout, in which every offset stays the host's.
void move_to_amdgpu(LLVMModuleRef module, LLVMTargetMachineRef machine);

// Comes after optimisation. Keeps the back end from moving variables to shared memory, which is all the launch's.
void reserve_shared_memory(LLVMValueRef entry);
