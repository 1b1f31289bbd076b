// Words for a kernel's failure, the same on every device.
#pragma once

#include "backend.h"

// "index 7", "index (7, 8)" or "block (1, 0, 0), thread (7, 0, 0)". `index` is as in hd_failure.
void describe_index(const struct hd_kernel *kernel, const int64_t *index, char *text, size_t room);

// Fills in `problem` with the cause, the place and the index or thread. Gives false.
bool describe_failure(const struct hd_kernel *kernel, const struct hd_failure *failure, struct problem *problem);

// The same where no index applies: while combining the partial results of a reduction.
bool describe_combine_failure(const struct hd_kernel *kernel, const struct hd_failure *failure,
                              struct problem *problem);
