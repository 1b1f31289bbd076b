// A zero that a CPU's driver cannot see, for hiding code from its faulty optimisations. For any other driver it is a
// constant, and folds away.
#pragma once

#include "ir/ir.h"

// An i32 at the start of the function.
LLVMValueRef build_hidden_zero(LLVMValueRef function);

// An i1 of such a zero. A branch on it does not tell the driver what the zero is.
LLVMValueRef build_hidden_false(LLVMBuilderRef builder, LLVMValueRef zero);

// Whether a function of the module has one, and so the specialisation constant HD_OPENCL_HIDE_ZERO.
bool has_hidden_zero(LLVMModuleRef module);
