// Constants that hold the host's addresses, such as a table of functions. No device's code can hold those, so the host
// module gets an image of them, which the runtime copies to each device once.
#pragma once

#include "kernel/kernel.h"

// A table whose name starts so holds struct hd_search_entry, and the runtime sorts it.
#define SEARCH_TABLE "hd.search"

// Whether a constant leads to nothing but constants.
bool travels_with_code(LLVMValueRef global);

// Sets kernel->tables if `globals` has such constants. Maps each, and each constant that they lead to, to its offset.
GHashTable *build_tables(struct kernel *kernel, GPtrArray *globals, LLVMModuleRef host);
