#include "targets/cpu/linearize.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/schedule.h"
#include "targets/cpu/shapes.h"

enum {
    CHEAP_INSTRUCTIONS = 8,      // so few are run for no lane at all, rather than pay for a branch
    UNMASKED_INSTRUCTIONS = 400, // the most that get a second copy, for when every lane is on
    UNMASKED_DEPTH = 2,
    UNMASKED_BUDGET = 1000, // instructions in all such copies, with a branch counted as ten
};

// Everything that crosses an edge goes through a local variable, and mem2reg then builds the new phis.
struct linearizer {
    const Shapes *shapes;
    const Schedule *schedule;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    GHashTable *values;    // the latest copy of each instruction
    GHashTable *variables; // of each phi; of each step, for who reaches it; of each loop's region, for who repeats it
    GHashTable *exported;  // the variables of the instructions that are used outside their step's subtree
    unsigned unmasked_depth, unmasked_total;
};

static void emit_step(struct linearizer *linearizer, const struct step *step, LLVMValueRef mask);

// A gather is no faster without its mask.
static bool accesses_memory_by_lane(LLVMValueRef instruction, const void *shapes) {
    LLVMValueRef pointer =
        LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0) : ir_accessed_pointer(instruction);
    bool is_gather = ir_is(instruction, LLVMLoad) && ir_accessed_bytes(instruction) >= 4 &&
                     shape_of(shapes, pointer).kind == SHAPE_VARYING;
    return pointer && !is_uniform(shapes, pointer) && !is_gather;
}

static LLVMValueRef variable_in(const struct linearizer *linearizer, GHashTable *map, const void *key,
                                LLVMTypeRef type) {
    if (!map_get(map, key)) map_put(map, key, ir_local(linearizer->function, type, ""));
    return map_get(map, key);
}

static LLVMValueRef phi_variable(const struct linearizer *linearizer, LLVMValueRef phi) {
    return variable_in(linearizer, linearizer->variables, phi, LLVMTypeOf(phi));
}

static LLVMValueRef lanes_variable(const struct linearizer *linearizer, const void *step_or_region) {
    return variable_in(linearizer, linearizer->variables, step_or_region, ir_int(1));
}

static LLVMValueRef value_of(const struct linearizer *linearizer, LLVMValueRef original) {
    LLVMValueRef variable = map_get(linearizer->exported, original);
    return variable ? ir_load_local(linearizer->builder, variable) : ir_mapped(linearizer->values, original);
}

static LLVMValueRef ask_lanes(const struct linearizer *linearizer, const char *question, LLVMValueRef mask) {
    return ir_call_named(linearizer->builder, question, ir_int(1), IR_VALUES(mask));
}

// A select, because the condition may be poison in the lanes that are off.
static LLVMValueRef restrict_mask(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef condition) {
    if (condition == ir_bool(true)) return mask;
    return mask == ir_bool(true) ? condition : LLVMBuildSelect(builder, mask, condition, ir_bool(false), "mask");
}

static void add_lanes(LLVMBuilderRef builder, LLVMValueRef variable, LLVMValueRef lanes) {
    LLVMBuildStore(builder, LLVMBuildOr(builder, ir_load_local(builder, variable), lanes, "mask"), variable);
}

// Unless lanes meet at the phi, the last edge to run is the one that they all took, so the store needs no condition.
static void carry_phis(const struct linearizer *linearizer, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                       LLVMValueRef lanes) {
    ir_foreach_phi(phi, to)
        for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
            if (LLVMGetIncomingBlock(phi, k) != from || LLVMIsUndef(LLVMGetIncomingValue(phi, k))) continue;
            LLVMValueRef value = value_of(linearizer, LLVMGetIncomingValue(phi, k)),
                         variable = phi_variable(linearizer, phi);
            if (phi_blends(linearizer->shapes, phi))
                value = LLVMBuildSelect(linearizer->builder, lanes, value, ir_load_local(linearizer->builder, variable),
                                        "blend");
            LLVMBuildStore(linearizer->builder, value, variable);
        }
}

static void emit_edge(const struct linearizer *linearizer, const struct node *from, LLVMBasicBlockRef to,
                      LLVMValueRef mask, LLVMValueRef condition) {
    if (condition == ir_bool(false)) return;
    const Regions *regions = linearizer->shapes->regions;
    LLVMBuilderRef builder = linearizer->builder;
    LLVMValueRef lanes = restrict_mask(builder, mask, condition);
    carry_phis(linearizer, from->first->block, to, lanes);
    if (is_back_edge(regions, from->first->block, to)) {
        LLVMBuildStore(builder, from->region->diverges ? lanes : condition, lanes_variable(linearizer, from->region));
        return;
    }
    const struct step *target = map_get(linearizer->schedule->by_node, entered_node(regions, to));
    if (target->reach == REACH_ALWAYS) return;
    // A step that is reached by all lanes or none, straight from where they part, is where they meet again.
    LLVMValueRef arriving = target->reach == REACH_PARTIAL ? lanes : from->diverges ? ir_bool(true) : condition;
    if (target->node->predecessor_count == 1 && !target->node->is_join)
        LLVMBuildStore(builder, arriving, lanes_variable(linearizer, target));
    else add_lanes(builder, lanes_variable(linearizer, target), arriving);
}

static void emit_edges(const struct linearizer *linearizer, const struct node *node, LLVMValueRef mask) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->first->block);
    if (!ir_is(branch, LLVMBr)) return;
    if (!LLVMIsConditional(branch) || LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1)) {
        emit_edge(linearizer, node, LLVMGetSuccessor(branch, 0), mask, ir_bool(true));
        return;
    }
    LLVMValueRef condition = value_of(linearizer, LLVMGetCondition(branch));
    emit_edge(linearizer, node, LLVMGetSuccessor(branch, 0), mask, condition);
    emit_edge(linearizer, node, LLVMGetSuccessor(branch, 1), mask, LLVMBuildNot(linearizer->builder, condition, ""));
}

static LLVMValueRef copy_instruction(const struct linearizer *linearizer, LLVMValueRef original) {
    if (ir_is(original, LLVMPHI)) return ir_load_local(linearizer->builder, phi_variable(linearizer, original));
    LLVMValueRef copy = LLVMInstructionClone(original);
    ir_foreach_operand(k, original) LLVMSetOperand(copy, k, value_of(linearizer, LLVMGetOperand(original, k)));
    LLVMInsertIntoBuilderWithName(linearizer->builder, copy, ir_name(original));
    return copy;
}

static void emit_block(const struct linearizer *linearizer, const struct step *step, LLVMValueRef mask) {
    LLVMBuilderRef builder = linearizer->builder;
    ir_call_named(builder, CPU_UNDER, ir_void(), IR_VALUES(mask));
    ir_foreach_instruction(original, step->node->first->block) {
        if (LLVMIsATerminatorInst(original)) break;
        LLVMValueRef copy = copy_instruction(linearizer, original);
        map_put(linearizer->values, original, copy);
        if (step->is_used_outside && !ir_has_kind(copy, LLVMVoidTypeKind))
            LLVMBuildStore(builder, copy, variable_in(linearizer, linearizer->exported, original, LLVMTypeOf(copy)));
    }
    emit_edges(linearizer, step->node, mask);
}

// Emits the step if `condition` holds, and leaves the builder where it does not.
static void emit_if(struct linearizer *linearizer, LLVMValueRef condition, const struct step *step, LLVMValueRef mask,
                    LLVMBasicBlockRef after) {
    LLVMBasicBlockRef taken = ir_new_block(linearizer->function, LLVMGetBasicBlockName(step->node->first->block));
    LLVMBasicBlockRef skipped = ir_new_block(linearizer->function, "skipped");
    LLVMBuildCondBr(linearizer->builder, condition, taken, skipped);
    LLVMPositionBuilderAtEnd(linearizer->builder, taken);
    emit_step(linearizer, step, mask);
    LLVMBuildBr(linearizer->builder, after);
    LLVMPositionBuilderAtEnd(linearizer->builder, skipped);
}

// Two copies of a barrier would be different barriers. The library asks for leading lanes only where some are off.
static bool deserves_unmasked_copy(const struct linearizer *linearizer, const struct step *step) {
    const struct node *dominator = step->node->dominator;
    LLVMValueRef branch = dominator && !dominator->loop ? LLVMGetBasicBlockTerminator(dominator->first->block) : NULL;
    if (ir_is(branch, LLVMBr) && LLVMIsConditional(branch) && ir_calls(LLVMGetCondition(branch), CPU_LEADING))
        return false;
    return step->is_marked && !step->has_barrier && step->instructions <= UNMASKED_INSTRUCTIONS &&
           linearizer->unmasked_depth < UNMASKED_DEPTH && linearizer->unmasked_total < UNMASKED_BUDGET;
}

static void emit_masked(struct linearizer *linearizer, const struct step *step, LLVMValueRef mask,
                        bool parent_is_full) {
    LLVMBasicBlockRef after = ir_new_block(linearizer->function, "met");
    if (parent_is_full && deserves_unmasked_copy(linearizer, step)) {
        linearizer->unmasked_depth++;
        linearizer->unmasked_total += step->instructions + 10;
        emit_if(linearizer, ask_lanes(linearizer, CPU_ALL, mask), step, ir_bool(true), after);
        linearizer->unmasked_depth--;
    }
    emit_if(linearizer, ask_lanes(linearizer, CPU_ANY, mask), step, mask, after);
    LLVMBuildBr(linearizer->builder, after);
    LLVMPositionBuilderAtEnd(linearizer->builder, after);
}

// The variables that lanes set as they leave a loop.
static GPtrArray *results_of_loop(const struct linearizer *linearizer, const struct region *loop) {
    const struct cfg_loop *natural = loop->node->first->loop;
    GPtrArray *variables = list_new();
    each(struct cfg_block *, block, linearizer->shapes->regions->cfg->blocks)
        each(struct cfg_block *, next, block->successors)
            if (cfg_loop_holds(natural, block) && !cfg_loop_holds(natural, next))
                ir_foreach_phi(phi, next->block) list_add_once(variables, phi_variable(linearizer, phi));
    return variables;
}

// Runs a loop without masks until a lane leaves it. Until then its results stay as they were, and saying so lets LLVM
// move their blends behind it.
static void emit_full_loop(struct linearizer *linearizer, const struct step *step, LLVMBasicBlockRef masked,
                           LLVMBasicBlockRef after) {
    LLVMBuilderRef builder = linearizer->builder;
    LLVMValueRef repeating = lanes_variable(linearizer, step->node->loop);
    g_autoptr(GPtrArray) results = results_of_loop(linearizer, step->node->loop), before = list_new();
    each(LLVMValueRef, variable, results) list_add(before, ir_load_local(builder, variable));
    LLVMBasicBlockRef top = ir_new_block(linearizer->function, "full.loop");
    LLVMBuildBr(builder, top);
    LLVMPositionBuilderAtEnd(builder, top);
    each(LLVMValueRef, variable, results) LLVMBuildStore(builder, before->pdata[variable_at], variable);
    LLVMBuildStore(builder, ir_bool(false), repeating);
    linearizer->unmasked_depth++;
    linearizer->unmasked_total += step->instructions + 10;
    emit_step(linearizer, step->body, ir_bool(true));
    linearizer->unmasked_depth--;
    LLVMValueRef again = ir_load_local(builder, repeating);
    LLVMBasicBlockRef parted = ir_new_block(linearizer->function, "parted");
    LLVMBuildCondBr(builder, ask_lanes(linearizer, CPU_ALL, again), top, parted);
    LLVMPositionBuilderAtEnd(builder, parted);
    LLVMBuildCondBr(builder, ask_lanes(linearizer, CPU_ANY, again), masked, after);
}

static void emit_loop(struct linearizer *linearizer, const struct step *step, LLVMValueRef mask) {
    LLVMBuilderRef builder = linearizer->builder;
    const struct region *loop = step->node->loop;
    LLVMValueRef repeating = lanes_variable(linearizer, loop);
    LLVMBasicBlockRef top = ir_new_block(linearizer->function, "loop");
    LLVMBasicBlockRef after = ir_new_block(linearizer->function, "loop.end");
    if (loop->diverges) LLVMBuildStore(builder, mask, repeating);
    if (loop->diverges && mask == ir_bool(true) && deserves_unmasked_copy(linearizer, step->body))
        emit_full_loop(linearizer, step, top, after);
    else LLVMBuildBr(builder, top);
    LLVMPositionBuilderAtEnd(builder, top);
    LLVMValueRef running = loop->diverges ? ir_load_local(builder, repeating) : mask;
    LLVMBuildStore(builder, ir_bool(false), repeating);
    emit_step(linearizer, step->body, running);
    LLVMValueRef again = ir_load_local(builder, repeating);
    LLVMBuildCondBr(builder, loop->diverges ? ask_lanes(linearizer, CPU_ANY, again) : again, top, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

static bool can_run_for_no_lane(const struct step *step) {
    const struct node *node = step->node, *branch = node->dominator;
    if (node->loop || step->children->len || step->instructions > CHEAP_INSTRUCTIONS || node->leaves ||
        node->predecessor_count != 1 || node->successors->len != 1 || branch->loop || !branch->diverges)
        return false;
    ir_foreach_instruction(instruction, node->first->block) {
        bool is_call = ir_is(instruction, LLVMCall);
        if (ir_accessed_pointer(instruction) || ir_is_division(instruction) || ir_is(instruction, LLVMFence) ||
            (is_call && !(ir_is_pure_call(instruction) && LLVMGetIntrinsicID(ir_callee(instruction)))))
            return false;
    }
    return true;
}

static void emit_child(struct linearizer *linearizer, const struct step *child, LLVMValueRef mask) {
    if (child->reach == REACH_ALWAYS) {
        emit_step(linearizer, child, mask);
        return;
    }
    LLVMValueRef arrived = ir_load_local(linearizer->builder, lanes_variable(linearizer, child));
    if (child->reach == REACH_UNIFORM) {
        LLVMBasicBlockRef after = ir_new_block(linearizer->function, "met");
        emit_if(linearizer, arrived, child, mask, after);
        LLVMBuildBr(linearizer->builder, after);
        LLVMPositionBuilderAtEnd(linearizer->builder, after);
    } else if (can_run_for_no_lane(child)) {
        emit_step(linearizer, child, arrived);
    } else {
        emit_masked(linearizer, child, arrived, mask == ir_bool(true));
    }
}

static void emit_step(struct linearizer *linearizer, const struct step *step, LLVMValueRef mask) {
    each(struct step *, child, step->children) {
        LLVMBuildStore(linearizer->builder, ir_bool(false), lanes_variable(linearizer, child));
        ir_foreach_phi(phi, child->node->first->block)
            LLVMBuildStore(linearizer->builder, LLVMGetUndef(LLVMTypeOf(phi)), phi_variable(linearizer, phi));
    }
    if (step->body) emit_loop(linearizer, step, mask);
    else emit_block(linearizer, step, mask);
    each(struct step *, child, step->children) emit_child(linearizer, child, mask);
}

LLVMValueRef linearize(LLVMValueRef function, struct lanes lanes) {
    g_autoptr(Shapes) shapes = shapes_new(function, lanes);
    g_autoptr(Schedule) schedule = schedule_new(shapes->regions, accesses_memory_by_lane, shapes);
    g_autoptr(GHashTable) values = map_new();
    g_autoptr(GHashTable) variables = map_new();
    g_autoptr(GHashTable) exported = map_new();
    LLVMValueRef linear = ir_successor_of(function, ir_void(), values);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(linear, "entry"));
    struct linearizer linearizer = {shapes, schedule, linear, builder, values, variables, exported, 0, 0};
    emit_step(&linearizer, schedule->root, ir_bool(true));
    LLVMBuildRetVoid(builder);
    ir_supersede(function, linear);
    ir_run_function_passes(linear, "mem2reg", NULL);
    return linear;
}
