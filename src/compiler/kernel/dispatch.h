// Makes each call through a pointer a choice among calls by name, by comparing it with the host's addresses.
#pragma once

#include "kernel/kernel.h"

// Takes inlined kernels, and inlines what it adds. `taken` maps a signature to the names of the program's functions
// that have it and whose addresses are taken. Before the link it is NULL, and a kernel that needs it is deferred.
void dispatch_calls(LLVMModuleRef device, GPtrArray *kernels, GHashTable *taken);
