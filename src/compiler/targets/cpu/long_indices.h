// `a[row * n + column]` with int indices is consecutive only if the sum does not wrap between two lanes. C says that it
// does not, so no test at run time is needed. LLVM forgets that when it moves part of the sum out of a loop.
#pragma once

#include "kernel/kernel.h"

// Takes a PART_THREAD. In an hd_launch, extends the terms of such a sum instead of the sum.
void extend_terms_of_indices(LLVMValueRef thread, const struct kernel *kernel);
