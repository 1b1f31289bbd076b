// A gather or scatter with a base and signed 32-bit indices takes twice the lanes of one with pointers. LLVM finds that
// form only if all of it stands in the access's own block.
#pragma once

#include "ir/ir.h"

// Comes after all optimisation.
void narrow_gather_indices(LLVMValueRef function);
