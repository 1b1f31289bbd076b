#include "targets/opencl/meetings.h"

#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/convergence.h"
#include "kernel/divergence.h"
#include "kernel/primitives.h"
#include "kernel/thread_passes.h"
#include "targets/gpu/lockstep.h"
#include "targets/gpu/partings.h"
#include "targets/opencl/ids.h"
#include "targets/opencl/intrinsics.h"

#define ANY_VOTED "hd_opencl_block_any_voted"

static bool is_barrier(LLVMValueRef instruction) { return ir_calls(instruction, PRIMITIVE_BARRIER); }
static bool is_warp_call(LLVMValueRef instruction) {
    return calls_primitive_with(instruction, PRIMITIVE_CROSSES_LANES);
}
static bool is_either(LLVMValueRef instruction) { return calls_primitive_with(instruction, PRIMITIVE_CONVERGENT); }

// The edges that keep code in its source loop must outlast one more analysis.
static void restore_marks(LLVMValueRef entry) {
    ir_foreach_block(block, entry) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!ir_is(branch, LLVMBr) || !LLVMIsConditional(branch) || LLVMGetCondition(branch) != ir_bool(false))
            continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(branch);
        LLVMSetCondition(branch, build_never(builder));
    }
}

static LLVMValueRef call_meeting(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                                 unsigned count) {
    LLVMValueRef call = ir_call_named(builder, name, result, arguments, count);
    describe_convergent(ir_callee(call), IR_MEMORY_ANY);
    return call;
}

// The answer is a call of its own, and for now a pure one, so that it counts as uniform.
static LLVMValueRef any_in_block(LLVMBuilderRef builder, LLVMValueRef wish, void *context) {
    LLVMValueRef *counter = context;
    if (!*counter) {
        *counter = ir_local(ir_current_function(builder), ir_int(32), "round");
        g_auto(LLVMBuilderRef) start = ir_builder_at_entry(ir_current_function(builder));
        LLVMBuildStore(start, ir_i32(0), *counter);
        LLVMValueRef place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = call_pure(start, LOCAL_ID, ir_int(64), IR_VALUES(ir_i32(axis)));
        call_meeting(start, "hd_opencl_block_prepare_votes", ir_void(), place, 3);
    }
    LLVMValueRef round = LLVMBuildAdd(builder, ir_load_local(builder, *counter), ir_i32(1), "");
    LLVMBuildStore(builder, round, *counter);
    call_meeting(builder, "hd_opencl_block_vote", ir_void(), IR_VALUES(round, wish));
    LLVMValueRef answer = ir_call_named(builder, ANY_VOTED, ir_int(1), IR_VALUES(round));
    ir_set_memory(ir_callee(answer), IR_MEMORY_NONE);
    return answer;
}

static LLVMValueRef build_shuffle(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef source, unsigned lanes) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef whole = LLVMConstNull(type);
    value = LLVMBuildFreeze(builder, value, "");
    source = LLVMBuildFreeze(builder, source, "");
    LLVMValueRef warp = call_pure(builder, PRIMITIVE_WARP_IDX, ir_int(32), NULL, 0);
    LLVMValueRef lane = call_pure(builder, PRIMITIVE_LANE, ir_int(32), NULL, 0);
    for (unsigned bit = 0; bit < LLVMGetIntTypeWidth(type); bit += 32) {
        LLVMValueRef shift = ir_constant(type, bit);
        LLVMValueRef word = LLVMBuildTrunc(builder, LLVMBuildLShr(builder, value, shift, ""), ir_int(32), "");
        word =
            call_meeting(builder, "hd_opencl_shuffle", ir_int(32), IR_VALUES(word, source, ir_i32(lanes), warp, lane));
        word = LLVMBuildZExt(builder, word, type, "");
        whole = LLVMBuildOr(builder, LLVMBuildShl(builder, word, shift, ""), whole, "");
    }
    return whole;
}

static unsigned lower_meeting(LLVMValueRef call, unsigned lanes) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    unsigned flags = is_barrier(call) ? HD_OPENCL_HAS_BARRIERS : HD_OPENCL_HAS_WARPS;
    LLVMValueRef result = NULL;
    if (ir_calls(call, PRIMITIVE_BALLOT)) {
        LLVMValueRef vote = LLVMBuildFreeze(builder, LLVMGetOperand(call, 0), "");
        result = LLVMBuildZExt(builder, call_meeting(builder, "hd_opencl_ballot", ir_int(32), IR_VALUES(vote)),
                               ir_int(64), "");
    } else if (LLVMGetNumArgOperands(call)) {
        result = build_shuffle(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), lanes);
        flags |= HD_OPENCL_SHUFFLES;
    } else {
        call_meeting(builder, is_barrier(call) ? "hd_opencl_block_barrier" : "hd_opencl_warp_sync", ir_void(), NULL, 0);
    }
    ir_replace(call, result);
    return flags;
}

// Barriers come first, while the schedule can still put them after all that a finishing thread does.
static unsigned bring_together(LLVMValueRef entry, unsigned lanes) {
    LLVMValueRef counter = NULL;
    isolate_meetings(entry, is_either);
    g_autoptr(Regions) in_block = find_partings(entry, LOCAL_ID, SCOPE_BLOCK);
    bool warps_part = some_pass_a_meeting_by(in_block, is_warp_call);
    keep_in_lockstep(entry, in_block, &(struct lockstep){is_barrier, any_in_block, &counter, NULL});
    if (!warps_part) return 0;
    restore_marks(entry);
    isolate_meetings(entry, is_warp_call);
    g_autoptr(Regions) in_warp = find_partings(entry, LOCAL_ID, lanes);
    keep_in_lockstep(entry, in_warp, &(struct lockstep){is_warp_call, any_in_warp, NULL, NULL});
    return HD_OPENCL_WARPS_PART;
}

// A lane that is a warp by itself has no one to meet, so it needs no sub-groups.
static void lower_for_one_lane(LLVMValueRef call) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef own = LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, 0) : NULL;
    ir_replace(call, own ? LLVMBuildZExt(builder, own, LLVMTypeOf(call), "") : NULL);
}

unsigned lower_opencl_meetings(LLVMValueRef entry, unsigned lanes) {
    ir_foreach_in_function(call, entry)
        if (ir_calls(call, "hd_opencl_warp_size")) ir_replace(call, ir_i32(lanes));
        else if (lanes == 1 && is_warp_call(call)) lower_for_one_lane(call);
    bool has_meetings = function_calls_primitive_with(entry, PRIMITIVE_CONVERGENT);
    return_instead_of_exiting(entry, has_meetings);
    if (!has_meetings) {
        remove_convergence_marks(entry);
        return 0;
    }
    // Nothing leaves a loop here. On a CPU, each value that lives across a barrier is an array in memory.
    ir_foreach_in_function(call, entry)
        if (calls_primitive_with(call, PRIMITIVE_ORDERS_MEMORY)) forget_alias_scopes(call);
    ir_run_function_passes(entry, "sroa,early-cse,simplifycfg," INSTCOMBINE ",simplifycfg,sroa," INSTCOMBINE, NULL);
    return_instead_of_exiting(entry, true);
    unsigned flags = bring_together(entry, lanes);
    ir_foreach_in_function(call, entry) {
        if (ir_calls(call, ANY_VOTED)) ir_set_memory(ir_callee(call), IR_MEMORY_ANY);
        if (is_either(call)) flags |= lower_meeting(call, lanes);
    }
    return flags;
}
