// Turns a function that runs one vector into one that runs a block. The code between barriers is a phase, and each
// phase is a loop over the block's vectors.
#pragma once

#include "targets/cpu/widen.h"

struct frames {
    uint64_t bytes;          // given: the private variables of a vector. Result: all that it keeps
    bool is_for_each_vector; // result: if false, the vectors take turns with one frame
};

// Takes a widened function. The one that replaces it takes the count of vectors and all their frames, and returns a
// status of device/cpu/plan.h.
LLVMValueRef split_into_phases(LLVMValueRef function, struct frames *frames, struct widening *widening);
