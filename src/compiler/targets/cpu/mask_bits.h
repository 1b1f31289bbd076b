// Without mask registers, LLVM may turn an integer into a vector of i1 one bit at a time, through general registers.
#pragma once

#include "ir/ir.h"

// Replaces each such cast by a broadcast and a comparison, in every block that uses it. Comes after all optimisation.
void lower_mask_bits(LLVMValueRef function);
