// Ways out of a kernel that Intel's CPU runtime gets wrong.
#pragma once

#include "ir/ir.h"

// That runtime turns the tests by which work-items leave at once into bounds of its loop over them, up to the first
// side effect. In 2026.2 the bounds are wrong for tests such as `i > -7 && i <= 0` and `i - a >= 0`. So a call of this
// comes before the user's code, and counts as a side effect.
#define END_OF_BOUNDS "hd_opencl_end_of_bounds"

// Puts that call at the start of an entry point that has none.
void end_bounds(LLVMValueRef entry);
