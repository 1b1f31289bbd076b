// Inside a kernel a reduction variable is a partial result, so anything but an update by its operator is a mistake.
#pragma once

#include "kernel/kernel.h"

// Reports the first use of each that can be seen to be something else.
void check_partial_results(const struct kernel *kernel);

// Whether its function does nothing to the variable at `address` but update it by the reduction's operator.
bool updates_only_by(const struct reduction *reduction, LLVMValueRef address);
