#pragma once

#include "ir/ir.h"

// Builds the value of a call of llvm.STEM whose first operand is a floating-point number, or gives NULL.
LLVMValueRef expand_float_intrinsic(LLVMBuilderRef builder, LLVMValueRef call, const char *stem);
