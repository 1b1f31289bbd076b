// Says where the variables of inner blocks live, so that they can share the stack and AddressSanitizer can watch them.
//
// Clang's own markers are turned off, because with them it sends every jump out of a block through a shared cleanup,
// which hides the source's control flow from the passes on kernels.
#pragma once

#include "ir/ir.h"

// Takes raw IR with debug information. A block that a jump may enter, other than at its start, gets no markers.
void ir_mark_lifetimes(LLVMValueRef function);
