// A kernel may not write to a variable that is declared outside it, unless that variable can be private.
#pragma once

#include "kernel/kernel.h"

// Reports each write, or gives the kernel its own variable if every iteration assigns it before reading it.
void check_writes(struct kernel *kernel);

// As blame_callee, for each write. Gives whether the kernel must be built again.
bool blame_writes(const struct kernel *kernel, const struct variable *variable);

// Ends a message about such a write.
void explain_write(const struct variable *variable);

// The address and every pointer that may be computed from it, as a list and as a set.
GPtrArray *derived_pointers(LLVMValueRef address, GHashTable *set);
