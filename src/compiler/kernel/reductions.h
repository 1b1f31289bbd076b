// The clauses of a kernel: what they reduce, their identities, and how partial results combine.
#pragma once

#include "kernel/kernel.h"

// Fills `reductions` and lays out the partial result. Reports a clause whose operator or variable is not allowed.
void read_clauses(struct kernel *kernel, GHashTable *declarations);

const char *operation_name(enum operation operation);

// For the operators of hd_reduce. The pointers are those of the variable in a partial result.
void build_identity(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef into);
void build_combination(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef into, LLVMValueRef from);
