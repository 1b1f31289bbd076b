// Turns a linearised function for one thread into one for a whole vector of them.
#pragma once

#include "targets/cpu/isa.h"
#include "targets/cpu/slow_steps.h"

struct widening {
    struct lanes lanes;
    const struct isa *isa;
    bool has_frame;       // private variables go to the frame parameter, rather than the stack
    uint64_t frame_bytes; // how much of the frame is used, before and after
    struct slow_steps steps;
    bool has_barriers;
    unsigned most_vectors; // that a block may have; 0 for an hd_for
    uint64_t shared_bytes; // of the kernel's own hd_shared variables
};

// Whether this calls a maths function, such as exp, that has an inexact vector form.
bool is_vector_maths(LLVMValueRef call);

// Gives the function that replaces this one. That returns CPU_FINISHED or CPU_FAILED, and still calls the barrier.
LLVMValueRef widen(LLVMValueRef function, struct widening *widening);
