// Follows the value of a partial result through a kernel. Shared by partials.c and partial_tests.c.
#pragma once

#include "kernel/kernel.h"

struct trace {
    const struct reduction *reduction;
    enum operation operation; // OPERATION_USER where any computation may be part of the update
    GHashTable *pointers;     // into the partial result
    GHashTable *values;       // computed from it
    GPtrArray *ordered;       // the same values, as found
    GPtrArray *tests;         // comparisons of it and branches on it, and what is computed from those
    bool is_copied;           // through memory, where it is not followed
};

static inline bool is_partial(const struct trace *trace, LLVMValueRef value) { return set_has(trace->values, value); }

static inline bool is_local(LLVMValueRef pointer) { return LLVMIsAAllocaInst(ir_base_pointer(pointer)) != NULL; }

// Whether this stores to the partial result something that was not computed from it.
static inline bool assigns_afresh(const struct trace *trace, LLVMValueRef instruction) {
    return ir_is(instruction, LLVMStore) && set_has(trace->pointers, LLVMGetOperand(instruction, 1)) &&
           !is_partial(trace, LLVMGetOperand(instruction, 0));
}

// A test of a partial result may decide its next value, and nothing else. Gives an instruction that breaks this, or
// NULL.
LLVMValueRef check_tests(struct trace *trace, LLVMValueRef function);
