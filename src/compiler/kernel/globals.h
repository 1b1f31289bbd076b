// The globals that a kernel names: constants travel with its code, hd_shared variables belong to the block, and the
// rest are captured.
#pragma once

#include "kernel/kernel.h"

// Clang fills `int *rows[] = {a, b}` from a hidden constant if `a` and `b` are static. That would hold the host's
// addresses, so this stores them in the function itself, where they come to mean the kernel's own.
void expand_initialisers(LLVMModuleRef device);

// Makes a variable of each global that an inlined part names, unless it is a constant that can travel with the code,
// and gives hd_shared variables their places.
void capture_globals(struct kernel *kernel, LLVMModuleRef host, LLVMModuleRef device);
