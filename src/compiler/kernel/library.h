// The part of the C library that kernels may call.
#pragma once

#include "ir/ir.h"

enum library_kind { LIBRARY_MATHS, LIBRARY_STRING, LIBRARY_PRINT };

struct library_function {
    enum library_kind kind;
    const char *intrinsic; // the LLVM intrinsic that gives the same bits, or NULL
    bool takes_pointers;
    unsigned written; // bit k is set if it writes through argument k
};

// Whether kernels may call a function of this name; if so, describes it.
bool find_library_function(const char *name, struct library_function *found);
// Whether it is one that ISO C does not reserve, so that a program may mean its own function by the name.
bool is_library_extension(const char *name);

// Whether it calls printf, which has another name under _FORTIFY_SOURCE.
bool is_print(LLVMValueRef instruction);
// Whether an instruction may write through its operand k.
bool writes_through_operand(LLVMValueRef instruction, unsigned k);

// Replaces calls by intrinsics where there is one, and tells LLVM that device maths leaves errno alone.
void lower_library_calls(LLVMValueRef function);
