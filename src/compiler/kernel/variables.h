// The variables that a kernel takes from outside.
#pragma once

#include "kernel/kernel.h"

#define VARIABLE_STAND_IN "hd.address"

// Whether a host value is the address of a whole variable; if so, gives its size.
bool is_variable_address(LLVMValueRef host, uint64_t *bytes);

// The kernel's record of a host variable or value, made on first use. `declarations` are those of the host function.
struct variable *kernel_variable(struct kernel *kernel, LLVMValueRef host, GHashTable *declarations);

// The instruction that stands for the variable's address in one part, made on first use.
LLVMValueRef variable_address(struct variable *variable, enum kernel_part part, LLVMValueRef function);

// Clang fills `int *rows[] = {a, b}` from a hidden constant if `a` and `b` are static. That would hold the host's
// addresses, so this stores them in the function itself, where they come to mean the kernel's own.
void expand_initialisers(LLVMModuleRef device);

// Makes a variable of each global that an inlined part names, unless it is a constant that can travel with the code,
// and gives hd_shared variables their places.
void capture_globals(struct kernel *kernel, LLVMModuleRef host, LLVMModuleRef device);

// Lays out the argument record, reports what cannot be captured, and replaces the addresses.
void lay_out_variables(struct kernel *kernel, LLVMModuleRef device);
