#include "kernel/regions.h"

static void free_node(void *pointer) {
    g_ptr_array_unref(((struct node *)pointer)->successors);
    g_free(pointer);
}

static void free_region(void *pointer) {
    g_ptr_array_unref(((struct region *)pointer)->nodes);
    g_free(pointer);
}

static struct region *add_region(Regions *regions, const struct cfg_loop *loop) {
    struct region *region = g_new0(struct region, 1);
    region->nodes = g_ptr_array_new_with_free_func(free_node);
    map_put(regions->loops, loop, region);
    return region;
}

static struct node *add_node(struct region *region, struct cfg_block *first) {
    struct node *node = g_new0(struct node, 1);
    *node = (struct node){.region = region, .first = first, .order = region->nodes->len, .successors = list_new()};
    list_add(region->nodes, node);
    return node;
}

struct node *block_node(const Regions *regions, LLVMBasicBlockRef block) { return map_get(regions->blocks, block); }

struct node *entered_node(const Regions *regions, LLVMBasicBlockRef block) {
    struct node *node = block_node(regions, block);
    return node->order == 0 && node->region->node ? node->region->node : node;
}

// The node of a region that is or holds this one, or NULL.
static struct node *lift(struct node *node, const struct region *region) {
    while (node && node->region != region) node = node->region->node;
    return node;
}

bool is_back_edge(const Regions *regions, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    const struct node *header = block_node(regions, to);
    return header->order == 0 && lift(block_node(regions, from), header->region);
}

static void add_edge(const Regions *regions, LLVMBasicBlockRef from_block, LLVMBasicBlockRef to_block) {
    struct node *from = block_node(regions, from_block), *to = entered_node(regions, to_block);
    if (is_back_edge(regions, from_block, to_block)) {
        from->leaves = true;
        return;
    }
    for (; from->region != to->region; from = from->region->node) from->leaves = true;
    if (list_has(from->successors, to)) return;
    list_add(from->successors, to);
    to->predecessor_count++;
}

static struct node *common_post_dominator(struct node *a, struct node *b) {
    while (a && b && a != b) {
        if (a->order < b->order) a = a->post_dominator;
        else b = b->post_dominator;
    }
    return a == b ? a : NULL;
}

static void find_dominators(const Regions *regions, const struct region *region) {
    for (unsigned k = region->nodes->len; k--;) {
        struct node *node = region->nodes->pdata[k];
        if (k) node->dominator = lift(block_node(regions, node->first->dominator->block), region);
        if (node->loop) find_dominators(regions, node->loop);
        if (node->leaves || !node->successors->len) continue;
        node->post_dominator = node->successors->pdata[0];
        each(struct node *, next, node->successors)
            node->post_dominator = common_post_dominator(node->post_dominator, next);
    }
}

Regions *regions_new(LLVMValueRef function) {
    Regions *regions = g_new0(Regions, 1);
    *regions = (Regions){.cfg = cfg_new(function), .loops = map_new_owning(free_region), .blocks = map_new()};
    regions->function = add_region(regions, NULL);
    each(struct cfg_block *, block, regions->cfg->blocks) {
        if (block->loop && block->loop->header == block) {
            struct region *loop = add_region(regions, block->loop);
            loop->node = add_node(map_get(regions->loops, block->loop->parent), block);
            loop->node->loop = loop;
        }
        map_put(regions->blocks, block->block, add_node(map_get(regions->loops, block->loop), block));
    }
    each(struct cfg_block *, block, regions->cfg->blocks)
        each(struct cfg_block *, next, block->successors) add_edge(regions, block->block, next->block);
    find_dominators(regions, regions->function);
    return regions;
}

void regions_free(Regions *regions) {
    cfg_free(regions->cfg);
    g_hash_table_unref(regions->loops);
    g_hash_table_unref(regions->blocks);
    g_free(regions);
}

bool post_dominates(const struct node *later, const struct node *node) {
    while (node && node->order < later->order) node = node->post_dominator;
    return node == later;
}

// Each way out carries a label down the graph. Where two labels meet, lanes do, and that node becomes the label.
static void spread_labels(const struct node *branch) {
    g_autoptr(GHashTable) labels = map_new();
    each(struct node *, next, branch->successors) map_put(labels, next, next);
    const GPtrArray *nodes = branch->region->nodes;
    for (unsigned k = branch->order + 1; k < nodes->len && nodes->pdata[k] != branch->post_dominator; k++) {
        struct node *node = nodes->pdata[k], *label = map_get(labels, node);
        if (!label) continue;
        node->is_partial |= node->dominator->order <= branch->order;
        each(struct node *, next, node->successors) {
            struct node *other = map_get(labels, next);
            next->is_join |= other && other != label;
            map_put(labels, next, other && other != label ? next : label);
        }
    }
}

void mark_divergent(struct node *node) {
    if (node->diverges) return;
    node->diverges = true;
    spread_labels(node);
    struct region *region = node->region;
    if (node->post_dominator || !region->node) return;
    region->diverges = true;
    each(struct node *, exit, region->node->successors) exit->is_join = true;
    mark_divergent(region->node);
}

bool leaves_divergent_loop(const Regions *regions, LLVMBasicBlockRef from, const struct region *to) {
    for (const struct region *region = block_node(regions, from)->region; region != to; region = region->node->region)
        if (region->diverges) return true;
    return false;
}
