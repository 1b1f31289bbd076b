// SPIR-V has integers of four widths only, and LLVM's back end is sure only of scalars.
#pragma once

#include "ir/ir.h"

// void, a pointer, half, float, double, or an integer of 1, 8, 16, 32 or 64 bits.
bool is_plain_type(LLVMTypeRef type);

// Replaces each value of another type by the words that hold its bits. Takes code without intrinsics, switches or wide
// divisions, in which vectors are only moved about. What it has no rule for, it leaves in place and gives; else NULL.
// A cmpxchg stays, with the extraction of its first result.
LLVMValueRef reduce_to_plain_types(LLVMValueRef function);
