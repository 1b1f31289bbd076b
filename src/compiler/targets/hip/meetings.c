#include "targets/hip/meetings.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/convergence.h"
#include "kernel/primitives.h"
#include "kernel/thread_passes.h"
#include "targets/gpu/lockstep.h"
#include "targets/gpu/partings.h"

#define THREAD "hd_hip_thread"

static bool is_meeting(LLVMValueRef instruction) { return calls_primitive_with(instruction, PRIMITIVE_CONVERGENT); }

static GHashTable *loops_with_meetings(const Cfg *cfg) {
    GHashTable *loops = map_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(instruction, block->block)
            if (is_meeting(instruction) || ir_calls(instruction, "llvm.amdgcn.s.barrier"))
                for (struct cfg_loop *loop = block->loop; loop; loop = loop->parent) set_add(loops, loop);
    return loops;
}

// If a header or a latch were dissolved, such a loop could become one with an inner loop that lanes leave one by one.
static void anchor_loops(LLVMValueRef entry) {
    ir_prune(entry);
    ir_run_function_passes(entry, "loop-simplify", NULL);
    g_autoptr(Cfg) cfg = cfg_new(entry);
    g_autoptr(GHashTable) loops = loops_with_meetings(cfg);
    each(struct cfg_block *, block, cfg->blocks) {
        bool is_end = set_has(loops, block->loop) && block->loop->header == block;
        each(struct cfg_block *, next, block->successors)
            is_end |= set_has(loops, next->loop) && next->loop->header == next && cfg_loop_holds(next->loop, block);
        if (!is_end) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetBasicBlockTerminator(block->block));
        build_anchor(builder);
    }
}

// A barrier that opens because this wave has ended must find its writes done.
static void release_at_end(LLVMValueRef entry) {
    ir_foreach_in_function(instruction, entry) {
        if (!ir_is(instruction, LLVMRet)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
        build_release(builder);
    }
}

static void bring_together(LLVMValueRef entry, struct wave wave) {
    optimise_thread(entry, NULL);
    return_instead_of_exiting(entry, true);
    isolate_meetings(entry, is_meeting);
    g_autoptr(Regions) regions = find_partings(entry, THREAD, wave.lanes);
    g_autoptr(GHashTable) taking_part = map_new();
    keep_in_lockstep(entry, regions, &(struct lockstep){is_meeting, any_in_warp, NULL, taking_part});
    if (ir_function_calls(entry, PRIMITIVE_BARRIER)) release_at_end(entry);

    g_autoptr(GPtrArray) barriers = list_new();
    ir_foreach_in_function(call, entry)
        if (ir_calls(call, PRIMITIVE_BARRIER)) list_add(barriers, call);
    each(LLVMValueRef, barrier, barriers) lower_barrier(barrier, map_get(taking_part, barrier), wave);
    anchor_loops(entry);
    ir_foreach_in_function(call, entry)
        if (calls_primitive_with(call, PRIMITIVE_CROSSES_LANES)) lower_wave_call(call, wave);
}

void lower_hip_meetings(LLVMValueRef entry, struct wave wave) {
    ir_foreach_in_function(call, entry)
        if (ir_calls(call, "hd_hip_wave_size")) ir_replace(call, ir_i32(wave.lanes));
    bool has_meetings = function_calls_primitive_with(entry, PRIMITIVE_CONVERGENT);
    return_instead_of_exiting(entry, has_meetings);
    if (has_meetings) bring_together(entry, wave);
    else remove_convergence_marks(entry);
    ir_foreach_in_function(call, entry) {
        if (!ir_calls(call, THREAD)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        ir_replace(call, build_thread_index(builder, LLVMGetOperand(call, 0)));
    }
}
