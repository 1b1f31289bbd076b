// Tells LLVM which pointers lead to global memory, so that they need no generic accesses.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "targets/gpu/entries.h"

// LLVM's GPU back ends agree on these numbers.
enum { SPACE_GLOBAL = 1, SPACE_SHARED = 3 };

// Only an entry point itself can make a pointer to its local, shared or parameter memory. Unless it lets one escape,
// every pointer that it loads is global. So is one that comes from the host, in a parameter.
bool own_memory_escapes(LLVMValueRef entry);
bool comes_from_host(LLVMValueRef value);

void infer_global_pointers(LLVMValueRef entry, LLVMTargetMachineRef machine);

// Fills `built->pointers` from a thread's function.
void find_followed_pointers(struct gpu_kernel *built, LLVMValueRef thread, LLVMModuleRef host);
