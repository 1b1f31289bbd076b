// On x86, fmax takes three instructions, unless one operand is known not to be NaN. A running maximum that starts from
// a number never is, and LLVM does not follow that through a loop or a long chain.
#pragma once

#include "ir/ir.h"

// Takes a function for one thread. Makes each such fmax or fmin a comparison and a choice.
void simplify_extremes(LLVMValueRef function);
