// Intel's CPU runtime 2026.2 makes vectors of a work-item's own loop, and reorders a floating-point sum, product or
// quotient in it though nothing allows that. It does so to OpenCL C too.
#pragma once

#include "ir/ir.h"

// Turns each step that may end such a sum or product into an fma with the same result, and subtracts 0 from a quotient.
// Takes scalar code. The factor of 1 or term of 0 is made of hidden_zero.h's, so a GPU gets the plain step again.
void keep_sums_in_order(LLVMValueRef function);
