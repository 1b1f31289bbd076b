// The order in which a vector visits a region's nodes, as a tree: when no lane reaches a step, its whole subtree is
// skipped.
#pragma once

#include "targets/cpu/shapes.h"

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
    bool has_barrier, accesses_memory;
};

typedef struct schedule {
    struct step *root;
    GHashTable *by_node;
} Schedule;

Schedule *schedule_new(const Shapes *shapes);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)
