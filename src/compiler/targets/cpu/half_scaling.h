// LLVM 22.1 makes ldexp on a vector of halves into AVX-512's vscalefps, but does not convert the exponents for it.
#pragma once

#include "ir/ir.h"

// Scales such vectors as floats. That rounds twice only where the half is zero anyway. Comes after all optimisation.
void scale_halves_as_floats(LLVMValueRef function);
