// `a[row * n + column]` with int indices is consecutive only if the sum does not wrap between two lanes. C says that it
// does not, so no test at run time is needed.
#pragma once

#include "targets/cpu/lanes.h"

// Takes a function after prepare_control_flow. Extends the terms of such a sum instead of the sum.
void extend_terms_of_indices(LLVMValueRef function, struct lanes lanes);
