// Words for a kernel's failure, the same on every device.
#pragma once

#include "backend.h"

// Fills in `problem` with the cause, the place and the index or thread. Gives false.
bool describe_failure(const struct hd_kernel *kernel, const struct hd_failure *failure, struct problem *problem);

// The same where no index applies: while combining the partial results of a reduction.
bool describe_combine_failure(const struct hd_kernel *kernel, const struct hd_failure *failure,
                              struct problem *problem);
