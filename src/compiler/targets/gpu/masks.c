#include "targets/gpu/masks.h"

#include "diagnostics.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/primitives.h"
#include "kernel/schedule.h"
#include "kernel/thread_passes.h"
#include "targets/gpu/warp_calls.h"

// A way out of the code that has been visited so far.
struct edge {
    LLVMValueRef terminator;
    unsigned index;
};

// Each mask lives in a variable, and mem2reg builds the phis.
struct masker {
    LLVMValueRef function;
    const Cfg *cfg;     // from before any gate
    GHashTable *voters; // the blocks from which a lane must go through a vote; NULL for all
    bool is_demoted;
};

static LLVMBasicBlockRef target_of(struct edge edge) { return LLVMGetSuccessor(edge.terminator, edge.index); }

static void add_edges(GArray *edges, LLVMValueRef terminator) {
    for (struct edge edge = {terminator, 0}; edge.index < LLVMGetNumSuccessors(terminator); edge.index++)
        if (!is_never_taken(LLVMGetInstructionParent(terminator), target_of(edge))) g_array_append_val(edges, edge);
}

static void close_edges(GArray *edges, LLVMBasicBlockRef target) {
    for (unsigned k = edges->len; k--;)
        if (target_of(g_array_index(edges, struct edge, k)) == target) g_array_remove_index_fast(edges, k);
}

static LLVMValueRef new_mask(const struct masker *masker) { return ir_local(masker->function, ir_int(32), "mask"); }

static LLVMValueRef vote(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef condition) {
    return build_ballot(builder, ir_load_local(builder, mask), condition);
}

// Leads the edges through one block, where the lanes of `mask` learn which of them go to `target`, and from there on to
// where they went before.
static void build_gate(struct masker *masker, GArray *edges, LLVMBasicBlockRef target, LLVMValueRef mask,
                       LLVMValueRef result) {
    if (!masker->is_demoted) ir_demote_to_variables(masker->function);
    masker->is_demoted = true;
    LLVMBasicBlockRef gate = ir_new_block(masker->function, "gate");
    LLVMValueRef way = ir_local(masker->function, ir_int(32), "way");
    g_autoptr(GPtrArray) targets = list_new();
    g_auto(LLVMBuilderRef) builder = ir_builder();
    list_add(targets, target);
    for (unsigned k = edges->len, number; k--;) {
        struct edge edge = g_array_index(edges, struct edge, k);
        if (masker->voters && !set_has(masker->voters, target_of(edge))) continue;
        list_add_once(targets, target_of(edge));
        g_ptr_array_find(targets, target_of(edge), &number);
        LLVMPositionBuilderAtEnd(builder, ir_new_block(masker->function, ""));
        LLVMBuildStore(builder, ir_i32(number), way);
        LLVMBuildBr(builder, gate);
        LLVMSetSuccessor(edge.terminator, edge.index, LLVMGetInsertBlock(builder));
        g_array_remove_index_fast(edges, k);
    }
    LLVMPositionBuilderAtEnd(builder, gate);
    LLVMValueRef taken = ir_load_local(builder, way);
    LLVMBuildStore(builder, vote(builder, mask, LLVMBuildIsNull(builder, taken, "")), result);
    LLVMValueRef onward = LLVMBuildSwitch(builder, taken, list_last(targets), targets->len);
    for (unsigned k = 0; k + 1 < targets->len; k++) LLVMAddCase(onward, ir_i32(k), targets->pdata[k]);
    add_edges(edges, onward);
}

// A child that only this block's branch leads to needs no gate: one vote before the branch gives both masks.
static void vote_at_branch(const struct masker *masker, const struct step *step, LLVMValueRef mask,
                           GHashTable *child_masks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(step->node->first->block), taken = NULL;
    if (!step->node->diverges || step->node->successors->len + step->node->leaves < 2) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(branch);
    each(struct step *, child, step->children) {
        const struct node *node = child->node;
        if (!child->is_marked || node->predecessor_count != 1 || !list_has(step->node->successors, node)) continue;
        if (!taken) taken = vote(builder, mask, LLVMGetCondition(branch));
        map_put(child_masks, child, new_mask(masker));
        bool is_taken = LLVMGetSuccessor(branch, 0) == node->first->block;
        LLVMBuildStore(builder, is_taken ? taken : LLVMBuildXor(builder, ir_load_local(builder, mask), taken, ""),
                       map_get(child_masks, child));
    }
}

static GArray *visit(struct masker *masker, const struct step *step, LLVMValueRef mask);

// That of the preheader, or of a gate that has come between and only then gives the loop its mask.
static LLVMValueRef branch_into(const struct masker *masker, const struct cfg_block *header) {
    ir_foreach_user(branch, LLVMBasicBlockAsValue(header->block)) {
        const struct cfg_block *from = cfg_find(masker->cfg, LLVMGetInstructionParent(branch));
        if (!from || !cfg_loop_holds(header->loop, from)) return branch;
    }
    internal_error("a loop has no way in");
}

static GArray *visit_loop(struct masker *masker, const struct step *step, LLVMValueRef mask) {
    const struct cfg_block *header = step->node->first;
    bool narrows = step->node->loop->diverges && step->body->is_marked;
    LLVMValueRef running = narrows ? new_mask(masker) : mask;
    if (narrows) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(branch_into(masker, header));
        LLVMBuildStore(builder, ir_load_local(builder, mask), running);
    }
    GArray *edges = visit(masker, step->body, running);
    if (narrows) build_gate(masker, edges, header->block, running, running);
    close_edges(edges, header->block);
    return edges;
}

// Gives the edges that leave the step's subtree.
static GArray *visit(struct masker *masker, const struct step *step, LLVMValueRef mask) {
    g_autoptr(GHashTable) child_masks = map_new();
    GArray *edges = step->body ? visit_loop(masker, step, mask) : g_array_new(false, false, sizeof(struct edge));
    if (!step->body) {
        ir_foreach_instruction(instruction, step->node->first->block)
            if (calls_primitive_with(instruction, PRIMITIVE_CROSSES_LANES)) lower_warp_call(instruction, mask);
        vote_at_branch(masker, step, mask, child_masks);
        add_edges(edges, LLVMGetBasicBlockTerminator(step->node->first->block));
    }
    each(struct step *, child, step->children) {
        LLVMValueRef own = map_get(child_masks, child);
        if (!own && child->is_marked && child->reach == REACH_PARTIAL)
            build_gate(masker, edges, child->node->first->block, mask, own = new_mask(masker));
        close_edges(edges, child->node->first->block);
        g_autoptr(GArray) onward = visit(masker, child, own ? own : mask);
        g_array_append_vals(edges, onward->data, onward->len);
    }
    return edges;
}

static GHashTable *blocks_before_meetings(const Cfg *cfg) {
    GHashTable *found = map_new();
    g_autoptr(GPtrArray) pending = list_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(instruction, block->block)
            if (calls_primitive_with(instruction, PRIMITIVE_CONVERGENT) && set_add(found, block->block))
                list_add(pending, block);
    each(struct cfg_block *, block, pending)
        each(struct cfg_block *, from, block->predecessors)
            if (!is_never_taken(from->block, block->block) && set_add(found, from->block)) list_add(pending, from);
    return found;
}

static bool crosses_lanes(LLVMValueRef instruction, const void *unused) {
    (void)unused;
    return calls_primitive_with(instruction, PRIMITIVE_CROSSES_LANES);
}

void compute_masks(LLVMValueRef thread, const Regions *regions, bool barriers_await_exits) {
    g_autoptr(Schedule) schedule = schedule_new(regions, crosses_lanes, NULL);
    g_autoptr(GHashTable) voters = barriers_await_exits ? blocks_before_meetings(regions->cfg) : NULL;
    struct masker masker = {thread, regions->cfg, voters, false};
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(thread);
    LLVMValueRef mask = new_mask(&masker);
    LLVMBuildStore(builder, ir_call_named(builder, "hd_gpu_warp_mask", ir_int(32), NULL, 0), mask);
    g_array_unref(visit(&masker, schedule->root, mask));
    ir_prune(thread);
    ir_run_function_passes(thread, "mem2reg", NULL);
}
