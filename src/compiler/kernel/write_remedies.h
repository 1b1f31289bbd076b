// What to tell the author of a kernel that writes to a variable which is declared outside it.
#pragma once

#include "kernel/kernel.h"

// Judges by how the function updates the variable at `address`. The text is interned.
const char *remedy_for_writes(const struct kernel *kernel, struct variable *variable, LLVMValueRef address);
