// LLVM stores the registers of a long vector from the last to the first. A stream of such stores goes back and forth
// between cache lines, and made a 3-D stencil 4% slower.
#pragma once

#include "ir/ir.h"

// Comes after all optimisation.
void store_in_ascending_order(LLVMValueRef function, unsigned register_bytes);
