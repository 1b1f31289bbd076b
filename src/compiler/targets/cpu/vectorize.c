#include "targets/cpu/vectorize.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/primitives.h"
#include "kernel/thread_passes.h"
#include "targets/cpu/atomics.h"
#include "targets/cpu/extremes.h"
#include "targets/cpu/idle_atomics.h"
#include "targets/cpu/linearize.h"
#include "targets/cpu/prefetch.h"
#include "targets/cpu/private_arrays.h"
#include "targets/cpu/store_groups.h"

static void bind_self(LLVMValueRef function) {
    LLVMValueRef self = NULL;
    ir_foreach_in_function(call, function)
        if (ir_calls(call, CPU_BIND)) self = LLVMGetOperand(call, 0), ir_replace(call, NULL);
    ir_foreach_in_function(call, function)
        if (ir_calls(call, CPU_SELF)) ir_replace(call, self);
}

static void settle_multiply_add(LLVMValueRef call, const struct isa *isa) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1), c = LLVMGetOperand(call, 2);
    ir_replace(call, isa->has_fma
                         ? ir_call_intrinsic(builder, "llvm.fma", IR_TYPES(LLVMTypeOf(call)), IR_VALUES(a, b, c))
                         : LLVMBuildFAdd(builder, LLVMBuildFMul(builder, a, b, ""), c, ""));
}

// `restrict` must not let a thread's accesses pass those of other lanes. A barrier lets memory be used again as another
// type, and will soon leave no call to keep the two uses apart.
static void optimise_scalars(LLVMValueRef function, LLVMTargetMachineRef machine) {
    optimise_thread(function, machine);
    ir_run_function_passes(function, "scalarizer<load-store>,instsimplify,adce", machine);
    bool has_barriers = function_calls_primitive_with(function, PRIMITIVE_ORDERS_MEMORY);
    ir_foreach_in_function(instruction, function) {
        forget_alias_scopes(instruction);
        if (has_barriers) LLVMSetMetadata(instruction, ir_metadata_kind("tbaa"), NULL);
    }
}

LLVMValueRef vectorize(LLVMValueRef function, struct widening *widening, struct frames *frames,
                       LLVMTargetMachineRef machine) {
    bind_self(function);
    ir_foreach_in_function(call, function)
        if (g_str_has_prefix(ir_callee_name(call), "llvm.fmuladd.")) settle_multiply_add(call, widening->isa);
    compile_for_isa(function, widening->isa);
    optimise_scalars(function, machine);
    if (widening->lanes.width > 1) interleave_private_arrays(function, widening->lanes.width, &widening->frame_bytes);
    if (widening->has_frame) mark_block_atomics(function, LLVMGetParam(function, PARAMETER_SHARED));
    simplify_extremes(function);
    widening->has_barriers = ir_function_calls(function, PRIMITIVE_BARRIER);
    if (widening->has_barriers) prefetch_next_tiles(function);
    prepare_control_flow(function);
    group_stores(function, widening->lanes);
    report_divergent_loops(&widening->steps, function, widening->lanes);
    function = widen(linearize(function, widening->lanes), widening);
    lower_block_atomics(function);
    skip_idle_atomics(function);
    // Dead and trivial values would otherwise be kept across barriers.
    if (widening->has_barriers) ir_run_function_passes(function, "instsimplify,simplifycfg,early-cse,adce", machine);
    frames->bytes = widening->frame_bytes;
    return split_into_phases(function, frames, widening);
}
