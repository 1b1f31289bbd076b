// A phase's loop over the vectors of a block, and what can be saved in it.
#pragma once

#include "ir/build.h"
#include "targets/cpu/widen.h"

struct vector_loop {
    struct ir_counted_loop counted;
    LLVMBasicBlockRef latch;
    struct widening *widening;

    LLVMValueRef shared;
    GPtrArray *blocks;
    GHashTable *holds; // the same blocks
};

// Takes a loop with its first three members set, after mem2reg. Leaves variables for mem2reg.
void improve_vector_loop(struct vector_loop loop);

bool is_same_for_all_vectors(const struct vector_loop *loop, LLVMValueRef value);

// `tile[x][y]` is a gather or a scatter, but the block's vectors take neighbouring columns. This gives them a
// transposed copy for the length of the loop.
void transpose_tiles(const struct vector_loop *loop);

// Under `if (thread < half)`, once one vector has nothing to do, nor has any after it. This ends the loop there.
void stop_at_idle_vector(const struct vector_loop *loop);
