// What a kernel cannot capture from an OpenMP construct around it, which clang has already made a function.
#pragma once

#include "ir/ir.h"

// Whether a value is the pointer through which a task reaches the variables that are declared outside it.
bool is_task_pointer(LLVMValueRef value);

// The address that a region's parameter is given for a shared variable, or NULL.
LLVMValueRef shared_origin(LLVMValueRef parameter);
