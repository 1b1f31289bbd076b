// What all threads of a block agree on. It serves a function for one thread, and one for a vector of them.
#pragma once

#include "ir/cfg.h"

// Says whether a parameter, or an instruction whose operands all agree, may differ across the block.
typedef bool difference_test(LLVMValueRef value, const void *context);

// For a kernel's thread part. The context is the kernel.
difference_test differs_by_thread;

typedef struct agreement {
    Cfg *cfg;
    bool is_in_step;        // those that have not finished take one path from barrier to barrier. If not, none agree
    bool some_finish_early; // while others go on to a barrier
    GHashTable *differing;  // values, and the blocks that only some threads may reach
    GPtrArray *departures;  // of struct cfg_block: from these, a thread may finish early
    GHashTable *forks;      // the blocks that end in a choice between barriers
} Agreement;

Agreement *agreement_new(LLVMValueRef function, difference_test *differs, const void *context);
void agreement_free(Agreement *agreement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agreement, agreement_free)

// Of a terminator: whether all take the same edge.
static inline bool is_agreed(const Agreement *agreement, LLVMValueRef value) {
    return agreement->is_in_step && !set_has(agreement->differing, value);
}

// Whether all that have not finished enter a block together, so that a barrier there would change nothing.
static inline bool is_reached_together(const Agreement *agreement, LLVMBasicBlockRef block) {
    return agreement->is_in_step && !set_has(agreement->differing, block);
}

// Whether a load gives every thread the same value if they agree on the address: its memory is constant, or is what
// the host passed a pointer to. Shared memory is left out, because its atomics become plain loads.
bool reads_common_memory(LLVMValueRef load, LLVMValueRef arguments);
