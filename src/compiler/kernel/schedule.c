#include "kernel/schedule.h"

#include "kernel/primitives.h"

struct scheduler {
    step_marker *marks;
    const void *context;
    Schedule *schedule;
};

static struct step *schedule_region(const struct scheduler *scheduler, const struct region *region);

static void free_step(void *pointer) {
    g_ptr_array_unref(((struct step *)pointer)->children);
    g_free(pointer);
}

static void absorb(struct step *step, const struct step *part) {
    step->instructions += part->instructions;
    step->has_barrier |= part->has_barrier;
    step->is_marked |= part->is_marked;
}

static struct step *new_step(const struct scheduler *scheduler, const struct node *node) {
    struct step *step = g_new0(struct step, 1);
    *step = (struct step){.node = node, .children = list_new()};
    map_put(scheduler->schedule->by_node, node, step);
    if (node->loop) {
        step->body = schedule_region(scheduler, node->loop);
        absorb(step, step->body);
        return step;
    }
    ir_foreach_instruction(instruction, node->first->block) {
        step->instructions++;
        step->has_barrier |= ir_calls(instruction, PRIMITIVE_BARRIER);
        step->is_marked |= scheduler->marks(instruction, scheduler->context);
    }
    return step;
}

// Lanes that finish instead of reaching a barrier must do so before it opens, so a barrier comes as late as it can.
// Otherwise the node with the latest dominator comes first, which keeps each dominator's subtree together.
static bool comes_before(const struct step *a, const struct step *b, const unsigned *position) {
    if (a->has_barrier != b->has_barrier) return b->has_barrier;
    unsigned a_dominator = position[a->node->dominator->order], b_dominator = position[b->node->dominator->order];
    return a_dominator != b_dominator ? a_dominator > b_dominator : a->node->order < b->node->order;
}

static struct step *take_next(GPtrArray *ready, const unsigned *position) {
    unsigned best = 0;
    for (unsigned k = 1; k < ready->len; k++)
        if (comes_before(ready->pdata[k], ready->pdata[best], position)) best = k;
    return g_ptr_array_steal_index(ready, best);
}

// The parent is the dominator, unless waiting for a barrier has let other steps come between them.
static void attach(const Schedule *schedule, struct step *step, GPtrArray *open) {
    const struct node *node = step->node;
    struct step *parent = map_get(schedule->by_node, node->dominator);
    step->reach = node->is_partial                        ? REACH_PARTIAL
                  : post_dominates(node, node->dominator) ? REACH_ALWAYS
                                                          : REACH_UNIFORM;
    while (!list_has(open, parent)) {
        parent->is_used_outside = true;
        step->reach = REACH_PARTIAL;
        parent = map_get(schedule->by_node, parent->node->dominator);
    }
    list_add(parent->children, step);
    while (list_last(open) != parent) list_pop(open);
}

static struct step *schedule_region(const struct scheduler *scheduler, const struct region *region) {
    g_autofree unsigned *arrived = g_new0(unsigned, region->nodes->len);
    g_autofree unsigned *position = g_new0(unsigned, region->nodes->len);
    g_autoptr(GPtrArray) ready = list_new();
    g_autoptr(GPtrArray) open = list_new();
    g_autoptr(GPtrArray) order = list_new();
    list_add(ready, new_step(scheduler, region->nodes->pdata[0]));
    while (ready->len) {
        struct step *step = take_next(ready, position);
        if (order->len) attach(scheduler->schedule, step, open);
        position[step->node->order] = order->len;
        list_add(order, step);
        list_add(open, step);
        each(struct node *, next, step->node->successors)
            if (++arrived[next->order] == next->predecessor_count) list_add(ready, new_step(scheduler, next));
    }
    for (unsigned k = order->len; k--;) {
        struct step *step = order->pdata[k];
        each(struct step *, child, step->children) absorb(step, child);
    }
    return order->pdata[0];
}

Schedule *schedule_new(const Regions *regions, step_marker *marks, const void *context) {
    Schedule *schedule = g_new0(Schedule, 1);
    schedule->by_node = map_new_owning(free_step);
    schedule->root = schedule_region(&(struct scheduler){marks, context, schedule}, regions->function);
    return schedule;
}

void schedule_free(Schedule *schedule) {
    g_hash_table_unref(schedule->by_node);
    g_free(schedule);
}
