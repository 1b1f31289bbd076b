#pragma once

#include "ir/ir.h"

// On AArch64 a struct of over 16 bytes arrives as a bare pointer to the caller's copy, and a kernel would capture that
// pointer. This gives each such parameter a local variable.
void copy_indirect_parameters(LLVMValueRef function);
