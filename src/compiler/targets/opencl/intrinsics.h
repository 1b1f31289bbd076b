#pragma once

#include "ir/ir.h"

// Takes scalar code, and spells out in plain instructions the intrinsics that SPIR-V lacks, whatever the width of their
// integers. Those that OpenCL has become calls of its built-in functions.
void expand_intrinsics(LLVMValueRef function);

// Calls a function that touches no memory, declaring it if need be.
LLVMValueRef call_pure(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                       unsigned count);
// The same for one of OpenCL's library, which gives the type of its first argument.
LLVMValueRef call_opencl(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count);
