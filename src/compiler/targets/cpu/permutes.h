// Shuffles whose sources are a vector. They stay calls while LLVM unrolls loops, which makes most sources constants.
#pragma once

#include "targets/cpu/isa.h"

// `sources` is a vector of i32 that are all in range.
LLVMValueRef build_permute(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef sources);
// Gives whether there were any.
bool lower_permutes(LLVMValueRef function, const struct isa *isa);
