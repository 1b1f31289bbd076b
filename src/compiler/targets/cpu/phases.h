// Turns a function that runs one vector into one that runs a block. The code between barriers is a phase, and each
// phase is a loop over the block's vectors.
#pragma once

#include "ir/ir.h"

struct frames {
    uint64_t bytes;          // given: the private variables of a vector. Result: all that it keeps
    bool is_for_each_vector; // result: if false, the vectors take turns with one frame
};

struct phasing {
    unsigned width, most_vectors; // of a block; 0 if there is only ever one
    unsigned register_bytes;
    uint64_t shared_bytes; // that are there for certain
    bool reports;
};

// Takes a widened function. The one that replaces it takes the count of vectors and all their frames, and returns a
// status of device/cpu/plan.h.
LLVMValueRef split_into_phases(LLVMValueRef function, struct frames *frames, struct phasing phasing);
