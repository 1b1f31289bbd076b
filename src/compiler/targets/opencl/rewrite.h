// Copies an entry point and the functions that it calls to a module of their own, in the form that LLVM's SPIR-V back
// end takes: each pointer has a storage class, addresses are counted in bytes, and there are no global variables.
#pragma once

#include "ir/ir.h"

struct rewritten_entry {
    LLVMModuleRef module;
    LLVMValueRef function; // with the parameters of abi/opencl.h
    uint64_t own_shared_bytes;
    const char *refusal; // NULL, or the name of something that SPIR-V has no form for
};

// Takes code of plain types. `constants` is from export_constants.
struct rewritten_entry rewrite_entry(LLVMValueRef entry, GHashTable *constants);

// The size of a parameter that is passed by value; else 0.
uint64_t by_value_bytes(LLVMValueRef entry, unsigned parameter);
