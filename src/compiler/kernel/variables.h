// The variables that a kernel takes from outside.
#pragma once

#include "kernel/kernel.h"

#define VARIABLE_STAND_IN "hd.address"

// A call at the start of a function that may do anything, so that no pass moves or deletes it.
LLVMValueRef build_stand_in(LLVMValueRef function);

// Whether a host value is the address of a whole variable; if so, gives its size.
bool is_variable_address(LLVMValueRef host, uint64_t *bytes);

// The kernel's record of a host variable or value, made on first use. `declarations` are those of the host function.
struct variable *kernel_variable(struct kernel *kernel, LLVMValueRef host, GHashTable *declarations);

// The instruction that stands for the variable's address in one part, made on first use.
LLVMValueRef variable_address(struct variable *variable, enum kernel_part part, LLVMValueRef function);

// Lays out the argument record, reports what cannot be captured, and replaces the addresses.
void lay_out_variables(struct kernel *kernel, LLVMModuleRef device);
