// A function's reachable blocks in reverse post-order, with dominators and natural loops.
#pragma once

#include "ir/ir.h"

struct cfg_block {
    LLVMBasicBlockRef block;
    unsigned order;
    GPtrArray *successors, *predecessors; // of struct cfg_block, one for each edge
    struct cfg_block *dominator;          // the immediate one; NULL for the entry
    struct cfg_loop *loop;                // the innermost one that holds the block, or NULL
};

struct cfg_loop {
    struct cfg_block *header;
    struct cfg_loop *parent;
};

typedef struct cfg {
    GPtrArray *blocks;
    GPtrArray *loops; // inner loops before those around them
    GHashTable *by_block;
} Cfg;

Cfg *cfg_new(LLVMValueRef function);
void cfg_free(Cfg *cfg);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cfg, cfg_free)

// NULL if the block is unreachable.
struct cfg_block *cfg_find(const Cfg *cfg, LLVMBasicBlockRef block);
bool cfg_dominates(const struct cfg_block *a, const struct cfg_block *b);
// Whether every cycle is a natural loop.
bool cfg_is_reducible(const Cfg *cfg);
// A NULL loop stands for the whole function.
bool cfg_loop_holds(const struct cfg_loop *loop, const struct cfg_block *block);
