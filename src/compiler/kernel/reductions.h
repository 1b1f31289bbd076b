// The identities of reductions, and how partial results combine.
#pragma once

#include "kernel/kernel.h"

const char *operation_name(enum operation operation);
bool is_floating(const struct reduction *reduction);

// For the operators of hd_reduce. The pointers are those of the variable in a partial result, which has `count`
// elements.
void build_identity(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef count, LLVMValueRef into);
void build_combination(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef count, LLVMValueRef into,
                       LLVMValueRef from);
