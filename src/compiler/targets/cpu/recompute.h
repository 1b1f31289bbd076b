// Values that follow cheaply from a function's parameters, and so need not be kept.
#pragma once

#include "ir/ir.h"

// Whether a load goes through a parameter that is `readonly`.
bool reads_constant_parameter(LLVMValueRef load);
// They may be read by such loads.
bool can_recompute(LLVMValueRef value);
LLVMValueRef recompute(LLVMBuilderRef builder, LLVMValueRef value);
