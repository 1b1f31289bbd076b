#include "targets/gpu/spans.h"

GHashTable *nodes_with_meetings(const Regions *regions, bool (*is_meeting)(LLVMValueRef)) {
    GHashTable *found = map_new();
    each(struct cfg_block *, block, regions->cfg->blocks)
        ir_foreach_instruction(instruction, block->block)
            if (is_meeting(instruction))
                for (struct node *node = block_node(regions, block->block); node; node = node->region->node)
                    set_add(found, node);
    return found;
}

// Spans that overlap are one, and share the node that stands for them.
static struct node *leader_of(GHashTable *leaders, struct node *node) {
    while (map_get(leaders, node) && map_get(leaders, node) != node) node = map_get(leaders, node);
    return node;
}

static bool returns(const struct node *node) {
    return !node->loop && ir_is(LLVMGetBasicBlockTerminator(node->first->block), LLVMRet);
}

static void spread_from(struct node *branch, GHashTable *leaders) {
    g_autoptr(GPtrArray) reached = list_new();
    g_autoptr(GHashTable) seen = map_new();
    list_add(reached, branch);
    each(struct node *, node, reached) {
        map_put(leaders, leader_of(leaders, node), branch);
        each(struct node *, next, node->successors)
            if (next != branch->post_dominator && !returns(next) && set_add(seen, next)) list_add(reached, next);
    }
}

// The span of a branch that is in one already lies inside that.
static void search_region(const struct region *region, GHashTable *with_meetings, GPtrArray *spans) {
    g_autoptr(GHashTable) leaders = map_new();
    g_autoptr(GHashTable) by_leader = map_new();
    each(struct node *, node, region->nodes)
        if (node->diverges && !set_has(leaders, node)) spread_from(node, leaders);
    each(struct node *, node, region->nodes) {
        if (!set_has(with_meetings, node)) continue;
        if (!set_has(leaders, node)) {
            if (node->loop) search_region(node->loop, with_meetings, spans);
        } else if (!set_has(by_leader, leader_of(leaders, node))) {
            list_add(spans, map_new());
            map_put(by_leader, leader_of(leaders, node), list_last(spans));
        }
    }
    each(struct node *, node, region->nodes)
        if (set_has(by_leader, leader_of(leaders, node))) set_add(map_get(by_leader, leader_of(leaders, node)), node);
}

GPtrArray *find_spans(const Regions *regions, GHashTable *with_meetings) {
    GPtrArray *spans = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    search_region(regions->function, with_meetings, spans);
    return spans;
}
