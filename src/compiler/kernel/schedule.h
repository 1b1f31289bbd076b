// The order in which a warp visits a region's nodes, as a tree: when no lane reaches a step, its whole subtree is
// skipped.
#pragma once

#include "kernel/regions.h"

enum reach {
    REACH_ALWAYS,  // by all of its parent's lanes
    REACH_UNIFORM, // by all of them or none
    REACH_PARTIAL,
};

struct step {
    const struct node *node;
    enum reach reach;
    struct step *body; // of a loop: the step of its header
    GPtrArray *children;
    bool is_used_outside; // a step that is not below it may use its values

    // Of the subtree, inner loops included.
    unsigned instructions;
    bool has_barrier, is_marked;
};

typedef struct schedule {
    struct step *root;
    GHashTable *by_node;
} Schedule;

// Says whether an instruction marks its step.
typedef bool step_marker(LLVMValueRef instruction, const void *context);

// Takes regions in which divergence has been recorded.
Schedule *schedule_new(const Regions *regions, step_marker *marks, const void *context);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)
