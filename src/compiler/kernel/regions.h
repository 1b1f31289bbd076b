// A function as a tree of acyclic graphs. A region is the function or one iteration of a loop, and its nodes are its
// blocks and its inner loops. Needs reducible control flow and loops in LLVM's simplified form.
#pragma once

#include "ir/cfg.h"

struct node {
    struct region *region;
    struct cfg_block *first; // the block, or the loop's header
    struct region *loop;     // NULL for a block
    unsigned order;          // topological, within the region
    GPtrArray *successors;   // each once
    unsigned predecessor_count;
    bool leaves; // it can end the iteration or the function
    struct node *dominator;
    struct node *post_dominator; // NULL if paths from here meet only after the region

    bool diverges;   // lanes may take different ways out of it
    bool is_join;    // lanes may arrive by different edges
    bool is_partial; // it may be reached by some of its dominator's lanes only
};

struct region {
    struct node *node; // that stands for it in the region around; NULL for the function
    GPtrArray *nodes;  // in order
    bool diverges;     // lanes may leave the loop at different times or places
};

typedef struct regions {
    Cfg *cfg;
    struct region *function;
    GHashTable *loops;  // the region of each struct cfg_loop, and of NULL
    GHashTable *blocks; // the node of each LLVMBasicBlockRef
} Regions;

Regions *regions_new(LLVMValueRef function);
void regions_free(Regions *regions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regions, regions_free)

struct node *block_node(const Regions *regions, LLVMBasicBlockRef block);
// The node that an edge into this block arrives at: the block's own, or its loop's if it is a header.
struct node *entered_node(const Regions *regions, LLVMBasicBlockRef block);
bool is_back_edge(const Regions *regions, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
bool post_dominates(const struct node *later, const struct node *node);

// Records that lanes may part at this node, and what follows from that.
void mark_divergent(struct node *node);
// Whether lanes may arrive from this block in different iterations of a loop that they leave on the way.
bool leaves_divergent_loop(const Regions *regions, LLVMBasicBlockRef from, const struct region *to);
