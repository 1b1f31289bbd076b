// From entry points whose meetings are lowered to code that rewrite.h takes.
#pragma once

#include "ir/ir.h"

// Links in the C library and optimises. Reports a failure and gives false.
bool optimise_for_spirv(LLVMModuleRef module, const char *libc_path);

// Leaves only plain scalars and plain instructions. Gives one that it has no rule for, or NULL.
LLVMValueRef simplify_for_spirv(LLVMValueRef function);
