// With AVX-512, Intel's CPU runtime 2026.2 makes (float)(int)x into trunc(x) in scalar code, which gives -0 for -0.5.
#pragma once

#include "ir/ir.h"

// Adds hidden_zero.h's zero to each number that is converted to an integer, if the function also converts back.
void hide_round_trips(LLVMValueRef function);
