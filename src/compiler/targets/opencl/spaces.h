// In SPIR-V every pointer has a storage class. This finds the narrowest for each.
#pragma once

#include "ir/ir.h"

// As LLVM's back end numbers them.
enum storage { STORAGE_PRIVATE = 0, STORAGE_GLOBAL = 1, STORAGE_LOCAL = 3, STORAGE_GENERIC = 4 };

// Outside an entry point, parameters and loaded pointers are generic.
GHashTable *infer_storage(LLVMValueRef function, bool is_entry);
enum storage storage_of(GHashTable *inferred, LLVMValueRef pointer);
