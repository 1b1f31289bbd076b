// A phase's loop over the vectors of a block, and what can be saved in it.
#pragma once

#include "ir/build.h"

struct vector_loop {
    struct ir_counted_loop counted;
    LLVMBasicBlockRef latch;
    unsigned most; // vectors
    GPtrArray *blocks;
    GHashTable *holds; // the same blocks
};

// Takes a loop with its first three members set, after mem2reg. Leaves variables for mem2reg.
void improve_vector_loop(struct vector_loop loop, unsigned register_bytes);

bool is_same_for_all_vectors(const struct vector_loop *loop, LLVMValueRef value);

// Under `if (thread < half)`, once one vector has nothing to do, nor has any after it. This ends the loop there.
void stop_at_idle_vector(const struct vector_loop *loop);
