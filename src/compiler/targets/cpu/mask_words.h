// Without mask registers, LLVM packs a mask that crosses blocks into one register, and unpacks it for each use. In a
// divergent loop that is on the critical path. This keeps such masks as wide as the numbers that they come from.
#pragma once

#include "ir/ir.h"

// Comes after all optimisation.
void keep_masks_as_words(LLVMValueRef function, unsigned register_bytes);
