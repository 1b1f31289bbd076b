// Values that follow cheaply from a function's parameters, and so need not be kept.
#pragma once

#include "ir/ir.h"

// They may be read through a parameter that is `readonly`.
bool can_recompute(LLVMValueRef value);
LLVMValueRef recompute(LLVMBuilderRef builder, LLVMValueRef value);
