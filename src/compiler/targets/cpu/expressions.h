// Index arithmetic, worked out again for another thread, vector or iteration.
#pragma once

#include "ir/build.h"

// Whether an instruction computes a number or an address from its operands, and cannot trap.
bool is_arithmetic(LLVMValueRef value);

// Whether a truth value is `a && b`, of its first two operands.
bool is_conjunction(LLVMValueRef condition);

// What an integer is when `variable` is `number`; NULL unless it follows from that alone. If `variable` is a function,
// it stands for each call of it.
LLVMValueRef evaluate_at(LLVMValueRef value, LLVMValueRef variable, int64_t number);
