// The instruction sets that each kernel is compiled for.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "abi/descriptor.h"
#include "ir/ir.h"

struct isa {
    const char *name;
    const char *processor, *features; // as LLVM names them
    unsigned vector_bytes;
    bool has_fma;
    unsigned least_masked_bytes; // the smallest element that a masked load or store takes; 0 if there are none
    bool has_mask_registers;     // masks cost nothing, and there are scatters
    bool has_gathers;
    char maths_letter; // in the names of the vector function ABI; 0 if libmvec is not used
};

// NULL if this copy does not exist for the module's architecture.
const struct isa *find_isa(LLVMModuleRef module, enum hd_cpu_isa copy);
// The value of --hd-cpu-isa. An unknown one is an error.
enum hd_cpu_isa read_isa(const char *text);
void compile_for_isa(LLVMValueRef function, const struct isa *isa);
