// A thread that can reach no more barriers no longer counts, so only the blocks that lead to one are followed.
#include "targets/cpu/agreement.h"

#include "kernel/convergence.h"
#include "kernel/primitives.h"
#include "targets/cpu/plans.h"
#include "targets/cpu/shape_rules.h"

// A block that leads to a barrier, in the tree of post-dominators whose root stands for all barriers.
struct ahead {
    const struct cfg_block *block;
    unsigned order; // the root's is the highest
    struct ahead *post_dominator;
};

struct analysis {
    Agreement *agreement;
    difference_test *differs;
    const void *context;
    GHashTable *ahead; // by struct cfg_block
    GHashTable *joins; // the blocks whose phis differ
    struct ahead root;
};

static bool has_barrier(const struct cfg_block *block) {
    ir_foreach_instruction(instruction, block->block)
        if (ir_calls(instruction, PRIMITIVE_BARRIER)) return true;
    return false;
}

static void add_ahead(struct analysis *analysis, const struct cfg_block *block, GPtrArray *order) {
    struct ahead *ahead = g_new0(struct ahead, 1);
    map_put(analysis->ahead, block, ahead);
    each(struct cfg_block *, from, block->predecessors)
        if (!map_get(analysis->ahead, from) && !has_barrier(from)) add_ahead(analysis, from, order);
    *ahead = (struct ahead){block, order->len, NULL};
    list_add(order, ahead);
}

// Where the ways out of a block that lead to a barrier meet; NULL if none does.
static struct ahead *meeting_after(const struct analysis *analysis, const struct cfg_block *block) {
    struct ahead *meeting = NULL;
    each(struct cfg_block *, next, block->successors) {
        struct ahead *other = map_get(analysis->ahead, next);
        if (!other || !other->post_dominator) continue;
        if (!meeting) meeting = other;
        while (meeting != other) {
            if (meeting->order < other->order) meeting = meeting->post_dominator;
            else other = other->post_dominator;
        }
    }
    return meeting;
}

static void find_post_dominators(struct analysis *analysis) {
    g_autoptr(GPtrArray) order = list_new();
    each(struct cfg_block *, block, analysis->agreement->cfg->blocks) {
        if (!has_barrier(block)) continue;
        add_ahead(analysis, block, order);
        ((struct ahead *)list_pop(order))->post_dominator = &analysis->root;
        list_add(order, NULL);
    }
    analysis->root.order = order->len;
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned k = order->len; k--;) {
            struct ahead *ahead = order->pdata[k], *meeting = ahead ? meeting_after(analysis, ahead->block) : NULL;
            if (ahead && meeting != ahead->post_dominator) ahead->post_dominator = meeting, changed = true;
        }
    }
}

static void part_at(const struct analysis *analysis, const struct cfg_block *branch) {
    Agreement *agreement = analysis->agreement;
    const struct ahead *meeting = meeting_after(analysis, branch);
    if (meeting == &analysis->root) agreement->is_in_step = false;
    if (!meeting || !agreement->is_in_step) return;
    g_autoptr(GPtrArray) between = g_ptr_array_copy(branch->successors, NULL, NULL);
    g_autoptr(GHashTable) seen = map_new();
    each(struct cfg_block *, block, between) {
        if (!map_get(analysis->ahead, block)) list_add(agreement->departures, block);
        else if (block != meeting->block && set_add(seen, block)) {
            set_add(agreement->differing, block->block);
            set_add(analysis->joins, meeting->block);
            g_ptr_array_extend(between, block->successors, NULL, NULL);
        }
    }
}

static bool may_differ(const struct analysis *analysis, const struct cfg_block *block, LLVMValueRef instruction) {
    GHashTable *differing = analysis->agreement->differing;
    bool is_apart = set_has(differing, block->block);
    if (is_apart && map_get(analysis->ahead, block)) return true;
    if (ir_is(instruction, LLVMPHI) && (is_apart || set_has(analysis->joins, block))) return true;
    ir_foreach_operand(k, instruction) {
        LLVMValueRef operand = LLVMGetOperand(instruction, k);
        if (!LLVMValueIsBasicBlock(operand) && set_has(differing, operand)) return true;
    }
    return !LLVMIsATerminatorInst(instruction) && analysis->differs(instruction, analysis->context);
}

// Past the last barrier, threads are not followed to where they meet again.
static bool follows_parting(const struct analysis *analysis, const struct cfg_block *block) {
    GHashTable *differing = analysis->agreement->differing;
    each(struct cfg_block *, from, block->predecessors)
        if (set_has(differing, from->block) ||
            (from->successors->len > 1 && set_has(differing, LLVMGetBasicBlockTerminator(from->block))))
            return true;
    return false;
}

static bool sweep(const struct analysis *analysis) {
    GHashTable *differing = analysis->agreement->differing;
    unsigned before = g_hash_table_size(differing);
    each(struct cfg_block *, block, analysis->agreement->cfg->blocks) {
        if (!map_get(analysis->ahead, block) && follows_parting(analysis, block)) set_add(differing, block->block);
        ir_foreach_instruction(instruction, block->block) {
            if (set_has(differing, instruction) || !may_differ(analysis, block, instruction)) continue;
            set_add(differing, instruction);
            if (LLVMIsATerminatorInst(instruction) && block->successors->len > 1) part_at(analysis, block);
        }
    }
    return g_hash_table_size(differing) > before;
}

Agreement *agreement_new(LLVMValueRef function, difference_test *differs, const void *context) {
    Agreement *agreement = g_new(Agreement, 1);
    *agreement = (Agreement){cfg_new(function), true, false, map_new(), list_new(), map_new()};
    g_autoptr(GHashTable) ahead = map_new_owning(g_free);
    g_autoptr(GHashTable) joins = map_new();
    struct analysis analysis = {agreement, differs, context, ahead, joins, {0}};
    for (unsigned k = 0; k < LLVMCountParams(function); k++)
        if (differs(LLVMGetParam(function, k), context)) set_add(agreement->differing, LLVMGetParam(function, k));
    find_post_dominators(&analysis);
    each(struct cfg_block *, block, agreement->cfg->blocks)
        if (meeting_after(&analysis, block) == &analysis.root) set_add(agreement->forks, block->block);
    while (agreement->is_in_step && sweep(&analysis)) continue;
    each(struct cfg_block *, block, agreement->cfg->blocks)
        if (!agreement->is_in_step && meeting_after(&analysis, block))
            g_ptr_array_extend(agreement->departures, block->successors, NULL, NULL);
    agreement->some_finish_early = !agreement->is_in_step || agreement->departures->len;
    return agreement;
}

void agreement_free(Agreement *agreement) {
    cfg_free(agreement->cfg);
    g_hash_table_unref(agreement->differing);
    g_ptr_array_unref(agreement->departures);
    g_hash_table_unref(agreement->forks);
    g_free(agreement);
}

bool reads_common_memory(LLVMValueRef load, LLVMValueRef arguments) {
    LLVMValueRef base = ir_base_pointer(LLVMGetOperand(load, 0));
    if (ir_is(base, LLVMLoad)) base = ir_base_pointer(LLVMGetOperand(base, 0));
    return is_plain_access(load) && (base == arguments || LLVMIsAGlobalVariable(base));
}

bool differs_by_thread(LLVMValueRef value, const void *context) {
    const struct kernel *kernel = context;
    if (LLVMIsAArgument(value)) return value != LLVMGetFirstParam(LLVMGetParamParent(value));
    if (ir_is(value, LLVMLoad)) return !reads_common_memory(value, LLVMGetFirstParam(ir_function_of(value)));
    if (!ir_is(value, LLVMCall)) return ir_is(value, LLVMAlloca) || ir_accessed_pointer(value);
    int64_t axis = 0;
    if (ir_calls(value, PRIMITIVE_THREAD_IDX))
        return !ir_is_integer(LLVMGetOperand(value, 0), &axis) || known_extent(kernel, (int)axis) != 1;
    return ir_calls(value, PRIMITIVE_LANE) || ir_calls(value, PRIMITIVE_WARP_IDX) ||
           !(ir_is_pure_call(value) || ir_calls(value, CONVERGENCE_NEVER));
}
