// LLVM 22 writes wrong PTX, without a word, for a long double that is only copied, and for a _Float16 constant that
// stands alone. Both become integers.
#pragma once

#include "ir/ir.h"

// Comes after optimisation, which would undo it.
void hide_odd_floats(LLVMModuleRef module);
