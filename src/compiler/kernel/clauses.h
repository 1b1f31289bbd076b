// Reads a kernel's reduction clauses.
#pragma once

#include "kernel/kernel.h"

// Fills in its reductions, and lays out their variables in the result. Reports what cannot be reduced.
void read_clauses(struct kernel *kernel, GHashTable *declarations, LLVMModuleRef device);
