// Most of the atomic minima and maxima of a kernel change nothing. A relaxed one that finds so by a plain look is done.
#pragma once

#include "ir/ir.h"

// Takes a function in which each lane has its own atomic instructions.
void skip_idle_atomics(LLVMValueRef function);
