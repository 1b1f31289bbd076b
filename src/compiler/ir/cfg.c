#include "ir/cfg.h"

static void free_block(void *pointer) {
    struct cfg_block *block = pointer;
    g_ptr_array_unref(block->successors);
    g_ptr_array_unref(block->predecessors);
    g_free(block);
}

static struct cfg_block *add_block(Cfg *cfg, LLVMBasicBlockRef block) {
    struct cfg_block *added = g_new0(struct cfg_block, 1);
    *added = (struct cfg_block){.block = block, .successors = list_new(), .predecessors = list_new()};
    map_put(cfg->by_block, block, added);
    return added;
}

// Successors are visited last first, which keeps an `if` before its `else`.
static void order_blocks(Cfg *cfg, LLVMValueRef function) {
    g_autoptr(GPtrArray) stack = list_new();
    g_autoptr(GPtrArray) finished = list_new();
    list_add(stack, add_block(cfg, LLVMGetEntryBasicBlock(function)));
    while (stack->len) {
        struct cfg_block *top = list_last(stack);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(top->block);
        unsigned left = LLVMGetNumSuccessors(terminator) - top->successors->len;
        if (!left) {
            list_add(finished, list_pop(stack));
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, left - 1);
        if (!cfg_find(cfg, next)) list_add(stack, add_block(cfg, next));
        g_ptr_array_insert(top->successors, 0, cfg_find(cfg, next));
        list_add(cfg_find(cfg, next)->predecessors, top);
    }
    while (finished->len) {
        struct cfg_block *block = list_pop(finished);
        block->order = cfg->blocks->len;
        list_add(cfg->blocks, block);
    }
}

static struct cfg_block *common_dominator(struct cfg_block *a, struct cfg_block *b) {
    while (a != b) {
        if (a->order > b->order) a = a->dominator;
        else b = b->dominator;
    }
    return a;
}

// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
static void find_dominators(const Cfg *cfg) {
    for (bool changed = true; changed;) {
        changed = false;
        each(struct cfg_block *, block, cfg->blocks) {
            struct cfg_block *dominator = NULL;
            each(struct cfg_block *, from, block->predecessors)
                if (from->dominator || from->order == 0)
                    dominator = dominator ? common_dominator(dominator, from) : from;
            changed |= dominator != block->dominator;
            block->dominator = dominator;
        }
    }
}

// Walks back from the latches. An inner loop is already known, so the walk skips to its header.
static void find_loop(Cfg *cfg, struct cfg_block *header) {
    g_autoptr(GPtrArray) pending = list_new();
    each(struct cfg_block *, from, header->predecessors)
        if (cfg_dominates(header, from)) list_add(pending, from);
    if (!pending->len) return;
    struct cfg_loop *loop = g_new0(struct cfg_loop, 1);
    loop->header = header;
    header->loop = loop;
    list_add(cfg->loops, loop);
    while (pending->len) {
        struct cfg_block *block = list_pop(pending);
        struct cfg_loop *outermost = block->loop;
        while (outermost && outermost->parent) outermost = outermost->parent;
        if (outermost == loop) continue;
        if (outermost) outermost->parent = loop, block = outermost->header;
        else block->loop = loop;
        g_ptr_array_extend(pending, block->predecessors, NULL, NULL);
    }
}

Cfg *cfg_new(LLVMValueRef function) {
    Cfg *cfg = g_new(Cfg, 1);
    *cfg = (Cfg){g_ptr_array_new_with_free_func(free_block), g_ptr_array_new_with_free_func(g_free), map_new()};
    order_blocks(cfg, function);
    find_dominators(cfg);
    for (unsigned k = cfg->blocks->len; k--;) find_loop(cfg, cfg->blocks->pdata[k]);
    return cfg;
}

void cfg_free(Cfg *cfg) {
    g_ptr_array_unref(cfg->blocks);
    g_ptr_array_unref(cfg->loops);
    g_hash_table_unref(cfg->by_block);
    g_free(cfg);
}

struct cfg_block *cfg_find(const Cfg *cfg, LLVMBasicBlockRef block) { return map_get(cfg->by_block, block); }

bool cfg_dominates(const struct cfg_block *a, const struct cfg_block *b) {
    while (b->order > a->order) b = b->dominator;
    return a == b;
}

bool cfg_loop_holds(const struct cfg_loop *loop, const struct cfg_block *block) {
    const struct cfg_loop *around = block->loop;
    while (around && around != loop) around = around->parent;
    return around == loop;
}

bool cfg_is_reducible(const Cfg *cfg) {
    each(struct cfg_block *, block, cfg->blocks)
        each(struct cfg_block *, next, block->successors)
            if (next->order <= block->order && !cfg_dominates(next, block)) return false;
    return true;
}
