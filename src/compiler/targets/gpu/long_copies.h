#pragma once

#include "ir/ir.h"

// LLVM's NVPTX back end makes a loop over single bytes of a long memcpy or memset, such as a large struct's assignment.
// This gives those of a constant length a loop over words as wide as their alignment. Comes after all optimisation.
void widen_long_copies(LLVMModuleRef module);
