// Where in the source an instruction of host code comes from.
#pragma once

#include "check.h"

struct symbol {
    struct words function; // its name, or the object file and the offset
    struct words file;     // empty without debug information or addr2line
    int line;
};

// For an instruction that has faulted in this thread. If it is the C library's, describes the call that led there.
void find_users_code(uintptr_t instruction, struct symbol *symbol);
