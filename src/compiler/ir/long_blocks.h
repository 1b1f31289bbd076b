// Several of LLVM's passes, and its code generators, take time that is quadratic in the length of a basic block.
#pragma once

#include "ir/ir.h"

unsigned ir_longest_block(LLVMValueRef function);
// Cuts blocks of more instructions than that into pieces which are not merged again. Comes after all optimisation.
void ir_cut_long_blocks(LLVMValueRef function, unsigned longest);

// If thousands of values are hoisted out of a loop this long, allocating registers takes quadratic time too.
static inline bool ir_is_enormous(LLVMValueRef function) { return ir_instruction_count(function) > 20000; }
