// Without mask registers, LLVM passes a vector of i1 from block to block as one of bytes. If that does not fit in a
// register, it passes each lane as a scalar, which takes about a hundred instructions at each end.
#pragma once

#include "ir/ir.h"

// Passes masks of more than `register_bytes` lanes as bytes explicitly. Comes after all optimisation.
void pass_masks_as_bytes(LLVMValueRef function, unsigned register_bytes);
