// Kernels and copies on their way into a queue. Each function needs the lock, and is as in struct backend.
#pragma once

#include "check.h"

bool submit_kernel(struct stream *stream, const struct launch *launch, struct problem *problem);
// With `from` NULL, a fill.
bool submit_transfer(struct stream *stream, void *to, const void *from, int byte, size_t bytes,
                     struct problem *problem);
