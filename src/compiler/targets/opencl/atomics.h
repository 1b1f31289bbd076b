#pragma once

#include "ir/ir.h"

// Leaves only the atomic instructions that every OpenCL device has, on integers of 32 and 64 bits. The others become a
// loop around a compare-and-exchange of the word that holds the object. Calls that it adds are for `always-inline`.
void narrow_atomics(LLVMValueRef function);

// The SPIR-V instruction for such an access, without its "Op", or NULL if there is none.
const char *atomic_instruction(LLVMValueRef atomic);
