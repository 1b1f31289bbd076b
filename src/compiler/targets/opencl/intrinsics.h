#pragma once

#include "ir/ir.h"

// Takes scalar code, and spells out in plain instructions the intrinsics that SPIR-V lacks, whatever the width of their
// integers. Those that OpenCL has become calls of its built-in functions.
void expand_intrinsics(LLVMValueRef function);

// A call of a pure function of OpenCL's, which gives the type of its first argument.
LLVMValueRef call_opencl(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count);
