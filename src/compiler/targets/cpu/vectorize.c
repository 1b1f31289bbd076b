#include "targets/cpu/vectorize.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/primitives.h"
#include "targets/cpu/atomics.h"
#include "targets/cpu/linearize.h"
#include "targets/cpu/private_arrays.h"

// Nothing here copies a convergent call onto another path or merges two, and no pass makes tables or vectors.
static const char *const scalar_pipeline =
    "sroa,early-cse<memssa>,simplifycfg," INSTCOMBINE ",simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop(loop-unroll-full),sroa,sccp," INSTCOMBINE
    ",simplifycfg,loop(loop-unroll-full),sroa,gvn<no-pre;no-load-pre>,memcpyopt,dse,"
    "loop-mssa(licm)," INSTCOMBINE ",simplifycfg,scalarizer<load-store>,instsimplify,adce";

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

// `restrict` speaks of one thread's accesses, so it must not let them pass a barrier, or those of other lanes.
static void forget_alias_scopes(LLVMValueRef function, bool only_at_barriers) {
    unsigned scope = ir_metadata_kind("alias.scope"), noalias = ir_metadata_kind("noalias");
    ir_foreach_in_function(instruction, function) {
        if (only_at_barriers && !calls_primitive_with(instruction, PRIMITIVE_ORDERS_MEMORY)) continue;
        LLVMSetMetadata(instruction, scope, NULL);
        LLVMSetMetadata(instruction, noalias, NULL);
    }
}

LLVMValueRef vectorize(LLVMValueRef function, struct widening *widening, struct frames *frames,
                       LLVMTargetMachineRef machine) {
    bind_self(function);
    ir_foreach_in_function(call, function)
        if (g_str_has_prefix(ir_callee_name(call), "llvm.fmuladd.")) settle_multiply_add(call, widening->isa);
    forget_alias_scopes(function, true);
    compile_for_isa(function, widening->isa);
    ir_run_function_passes(function, scalar_pipeline, machine);
    forget_alias_scopes(function, false);
    if (widening->lanes.width > 1) interleave_private_arrays(function, widening->lanes.width, &widening->frame_bytes);
    if (widening->has_frame) mark_block_atomics(function, LLVMGetParam(function, PARAMETER_SHARED));
    prepare_control_flow(function);
    function = widen(linearize(function, widening->lanes), widening);
    lower_block_atomics(function);
    // Dead and trivial values would otherwise be kept across barriers.
    if (ir_function_calls(function, PRIMITIVE_BARRIER))
        ir_run_function_passes(function, "instsimplify,simplifycfg,early-cse,adce", machine);
    frames->bytes = widening->frame_bytes;
    return split_into_phases(function, frames);
}
