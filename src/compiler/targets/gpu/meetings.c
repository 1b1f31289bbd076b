#include "targets/gpu/meetings.h"

#include "device/gpu/hardware.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/convergence.h"
#include "kernel/divergence.h"
#include "kernel/primitives.h"
#include "kernel/schedule.h"
#include "kernel/thread_passes.h"
#include "targets/gpu/masks.h"

_Static_assert((int)SCOPE_WARP == (int)GPU_LANES, "divergence is found for warps of this size");

// Loops over these can then be unrolled, and their shuffles become constant patterns.
static void insert_known_sizes(LLVMValueRef thread, const struct kernel *kernel) {
    ir_foreach_in_function(call, thread) {
        int64_t axis;
        bool is_extent = ir_calls(call, PRIMITIVE_BLOCK_DIM);
        if (ir_calls(call, PRIMITIVE_WARP_SIZE)) {
            ir_replace(call, ir_i32(GPU_LANES));
        } else if ((is_extent || ir_calls(call, PRIMITIVE_THREAD_IDX)) &&
                   ir_is_integer(LLVMGetOperand(call, 0), &axis)) {
            unsigned extent = known_extent(kernel, (int)axis);
            if (is_extent ? extent : extent == 1) ir_replace(call, ir_i64(is_extent ? extent : 0));
        }
    }
}

static bool only_returns(LLVMBasicBlockRef block, unsigned depth) {
    LLVMValueRef first = LLVMGetFirstInstruction(block), terminator = LLVMGetBasicBlockTerminator(block);
    if (ir_is(first, LLVMRet)) return true;
    if (!depth || !ir_is(terminator, LLVMBr)) return false;
    if (first == terminator && !LLVMIsConditional(terminator))
        return only_returns(LLVMGetSuccessor(terminator, 0), depth - 1);
    return LLVMIsConditional(terminator) && ir_calls(first, CONVERGENCE_NEVER) &&
           LLVMGetCondition(terminator) == first && LLVMGetNextInstruction(first) == terminator &&
           only_returns(LLVMGetSuccessor(terminator, 1), depth - 1);
}

// Exited threads are excused from every wait, so `if (i >= n) return` need not count as a parting.
static void exit_instead_of_returning(LLVMValueRef thread) {
    enum { DEEPEST = 8 };
    ir_foreach_block(block, thread) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!ir_is(branch, LLVMBr) || !LLVMIsConditional(branch) ||
            ir_calls(LLVMGetCondition(branch), CONVERGENCE_NEVER))
            continue;
        bool leaves_if_true = only_returns(LLVMGetSuccessor(branch, 0), DEEPEST);
        if (!leaves_if_true && !only_returns(LLVMGetSuccessor(branch, 1), DEEPEST)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(branch);
        LLVMValueRef condition = LLVMGetCondition(branch);
        ir_call_named(builder, "hd_gpu_exit_if", ir_void(),
                      IR_VALUES(leaves_if_true ? condition : LLVMBuildNot(builder, condition, "")));
        ir_jump_instead(branch, LLVMGetSuccessor(branch, leaves_if_true));
    }
    ir_prune(thread);
}

static bool is_barrier(LLVMValueRef instruction, const void *unused) {
    (void)unused;
    return ir_calls(instruction, PRIMITIVE_BARRIER);
}

static bool barriers_are_uniform(const struct step *step) {
    if (!step->has_barrier) return true;
    if (step->reach == REACH_PARTIAL ||
        (step->body && (step->node->loop->diverges || !barriers_are_uniform(step->body))))
        return false;
    each(struct step *, child, step->children)
        if (!barriers_are_uniform(child)) return false;
    return true;
}

static enum barriers classify_barriers(LLVMValueRef thread, const struct kernel *kernel) {
    if (!ir_function_calls(thread, PRIMITIVE_BARRIER)) return BARRIERS_NONE;
    g_autoptr(Regions) regions = find_divergence(thread, kernel, SCOPE_BLOCK);
    g_autoptr(Schedule) schedule = schedule_new(regions, is_barrier, NULL);
    return barriers_are_uniform(schedule->root) ? BARRIERS_UNIFORM : BARRIERS_AWAIT_EXITS;
}

enum barriers lower_meetings(LLVMValueRef thread, const struct kernel *kernel, LLVMTargetMachineRef machine) {
    if (!function_calls_primitive_with(thread, PRIMITIVE_CONVERGENT)) {
        remove_convergence_marks(thread);
        return BARRIERS_NONE;
    }
    insert_known_sizes(thread, kernel);
    optimise_thread(thread, machine);
    ir_run_function_passes(thread, "lower-switch,mergereturn", NULL);
    if (!kernel->reductions->len) exit_instead_of_returning(thread);
    prepare_control_flow(thread);
    enum barriers barriers = classify_barriers(thread, kernel);
    g_autoptr(Regions) regions = find_divergence(thread, kernel, SCOPE_WARP);
    compute_masks(thread, regions, barriers == BARRIERS_AWAIT_EXITS);
    ir_foreach_in_function(call, thread) {
        if (!ir_calls(call, PRIMITIVE_BARRIER)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        ir_replace(call, ir_call_named(builder, "hd_gpu_barrier", ir_void(),
                                       IR_VALUES(ir_bool(barriers == BARRIERS_UNIFORM))));
    }
    return barriers;
}

enum barriers survey_barriers(LLVMValueRef thread, const struct kernel *kernel) {
    if (!kernel->reductions->len || !ir_function_calls(thread, PRIMITIVE_BARRIER)) return BARRIERS_NONE;
    g_autoptr(GHashTable) copies = map_new();
    LLVMValueRef copy = ir_copy_function(thread, copies);
    optimise_thread(copy, NULL);
    ir_run_function_passes(copy, "lower-switch,mergereturn", NULL);
    prepare_control_flow(copy);
    enum barriers barriers = classify_barriers(copy, kernel);
    LLVMDeleteFunction(copy);
    return barriers;
}
