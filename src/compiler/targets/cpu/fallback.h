// Beside wider copies, the baseline runs only on processors without AVX2. Built like the others it took nearly half of
// the time, because a vector of threads fills the most registers there, and every masked access is a loop.
#pragma once

#include "targets/cpu/plans.h"

// The one form of such a copy. `general` is the kernel's form that fits every launch.
struct form fallback_form(const struct kernel *kernel, LLVMValueRef thread, struct form general);
