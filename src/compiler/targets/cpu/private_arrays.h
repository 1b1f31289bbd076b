// Lays out a thread's own arrays element by element across the lanes, so that `a[k]` with the same k in every lane is
// one vector load instead of a gather.
#pragma once

#include "ir/ir.h"

// Moves to the frame, from `*frame_bytes` on, each array that is only ever accessed in elements of one size.
void interleave_private_arrays(LLVMValueRef function, unsigned width, uint64_t *frame_bytes);
