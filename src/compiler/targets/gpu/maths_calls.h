// The floating-point operations that a GPU's code generator cannot select, or selects inexactly.
#pragma once

#include "ir/ir.h"

bool needs_maths_call(LLVMValueRef instruction);
// Replaces such an instruction by calls of the C library, one for each element of a vector.
void lower_to_maths_call(LLVMValueRef instruction);
