#pragma once

#include "ir/ir.h"

// Turns each division and remainder of more than 64 bits into a loop that shifts and subtracts.
void expand_wide_divisions(LLVMValueRef function);
