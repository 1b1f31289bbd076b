// LLVM 22 writes wrong PTX, without a word, for a long double that is only copied, and for a _Float16 constant that
// stands alone. It has no long double for AMD's GPUs either. Both become integers.
#pragma once

#include "ir/ir.h"

// Comes after optimisation, which would undo it.
void hide_odd_floats(LLVMModuleRef module);

// With integers in their place. An array that holds any becomes a struct, which has the same layout.
LLVMValueRef without_long_doubles(LLVMTargetDataRef layout, LLVMValueRef constant);
