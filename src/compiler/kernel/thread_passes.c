#include "kernel/thread_passes.h"

#include "ir/cfg.h"
#include "ir/edit.h"
#include "ir/long_blocks.h"
#include "ir/passes.h"
#include "kernel/convergence.h"
#include "kernel/primitives.h"

// Nothing here copies a convergent call onto another path or merges two, and no pass makes tables or vectors.
// clang-format off
static const char *const scalar_pipeline =
    "sroa,early-cse<memssa>,simplifycfg," INSTCOMBINE ",simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop(loop-unroll-full),sroa,sccp," INSTCOMBINE ",simplifycfg,"
    "loop(loop-unroll-full),sroa,gvn<no-pre;no-load-pre>,memcpyopt,dse,loop-mssa(licm)," INSTCOMBINE ",simplifycfg";

static const char *const pipeline_without_hoisting =
    "sroa,early-cse<memssa>,simplifycfg," INSTCOMBINE ",simplifycfg,loop(loop-rotate,loop-unroll-full),sroa,sccp,"
    "early-cse<memssa>,simplifycfg";
// clang-format on

void forget_alias_scopes(LLVMValueRef instruction) {
    LLVMSetMetadata(instruction, ir_metadata_kind("alias.scope"), NULL);
    LLVMSetMetadata(instruction, ir_metadata_kind("noalias"), NULL);
}

// `restrict` speaks of one thread's accesses, so it must not let them pass a barrier.
void optimise_thread(LLVMValueRef function, LLVMTargetMachineRef machine) {
    ir_foreach_in_function(instruction, function)
        if (calls_primitive_with(instruction, PRIMITIVE_ORDERS_MEMORY)) forget_alias_scopes(instruction);
    ir_run_function_passes(function, ir_is_enormous(function) ? pipeline_without_hoisting : scalar_pipeline, machine);
}

// No lane takes such an edge, so what it would carry must not make a phi vary.
static void forget_values_never_carried(LLVMValueRef branch) {
    ir_foreach_phi(phi, LLVMGetSuccessor(branch, 0))
        for (unsigned k = 0; k < LLVMCountIncoming(phi); k++)
            if (LLVMGetIncomingBlock(phi, k) == LLVMGetInstructionParent(branch))
                LLVMSetOperand(phi, k, LLVMGetUndef(LLVMTypeOf(phi)));
}

void prepare_control_flow(LLVMValueRef function) {
    ir_run_function_passes(function, "lower-switch,unreachableblockelim", NULL);
    g_autoptr(Cfg) cfg = cfg_new(function);
    // LLVM 22.1's fix-irreducible loses phi operands if one branch leads to two entries of a cycle and only one of its
    // edges is redirected. With critical edges split, no branch does.
    if (!cfg_is_reducible(cfg)) ir_run_function_passes(function, "break-crit-edges,fix-irreducible", NULL);
    ir_run_function_passes(function, "loop-simplify,lcssa", NULL);
    ir_foreach_block(block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (ir_is(branch, LLVMBr) && LLVMIsConditional(branch) &&
            ir_calls(LLVMGetCondition(branch), CONVERGENCE_NEVER) &&
            LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1))
            forget_values_never_carried(branch);
    }
    remove_convergence_marks(function);
}

bool is_never_taken(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    return ir_is(branch, LLVMBr) && LLVMIsConditional(branch) && LLVMGetCondition(branch) == ir_bool(false) &&
           LLVMGetSuccessor(branch, 1) != to;
}
