// Makes atomic operations cheaper where no program can tell: a locked instruction costs as much as a hundred others.
#pragma once

#include "kernel/kernel.h"

// One CPU thread runs a whole block, so an operation on `shared` needs no lock. The first marks such operations in a
// thread's function, and the second makes them plain once each lane has its own.
void mark_block_atomics(LLVMValueRef function, LLVMValueRef shared);
void lower_block_atomics(LLVMValueRef function);

// An addition whose result is unused, and after which the thread touches no memory and no barrier opens, may as well
// happen later. The first marks them in a kernel's thread part. In an entry function, the second collects those whose
// address follows from the arguments, and applies them together. It needs the two functions of device/cpu/atomics.c.
#define CPU_ADD_FLOATS "hd_cpu_add_floats"
#define CPU_ADD_DOUBLES "hd_cpu_add_doubles"
void mark_final_additions(LLVMValueRef thread, const struct kernel *kernel);
bool is_final_addition(LLVMValueRef instruction);
void defer_final_additions(LLVMValueRef entry);
