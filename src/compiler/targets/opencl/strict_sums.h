// Intel's CPU runtime 2026.2 makes vectors of a work-item's own loop, and reorders a floating-point sum, product or
// quotient in it though nothing allows that. It does so to OpenCL C too.
#pragma once

#include "ir/ir.h"

// Turns each step that may end such a sum or product into an fma with the same result, and subtracts 0 from a quotient.
// Takes scalar code. The factor of 1 or term of 0 is hidden from the driver only by HD_OPENCL_HIDE_IDENTITIES, so any
// other makes it the plain step again.
void keep_sums_in_order(LLVMValueRef function);

// An i32 at the start of the function, which that specialisation constant hides.
LLVMValueRef build_hidden_zero(LLVMValueRef function);

// Whether a function of the module has that specialisation constant.
bool hides_identities(LLVMModuleRef module);
