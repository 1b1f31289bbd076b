// Puts atomics and fences in forms for which LLVM's PTX is right.
#pragma once

#include "ir/ir.h"

// Comes after optimisation, and may leave calls for always-inline.
void lower_atomics(LLVMValueRef entry);
