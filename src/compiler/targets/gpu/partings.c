#include "targets/gpu/partings.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "kernel/thread_passes.h"

void return_instead_of_exiting(LLVMValueRef entry, bool has_meetings) {
    LLVMBasicBlockRef end = ir_new_block(entry, "end");
    ir_foreach_block(block, entry) {
        if (block == end) continue;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block), before = LLVMGetPreviousInstruction(terminator);
        bool exits = before && ir_calls(before, "hd_gpu_exit");
        if (exits) LLVMInstructionEraseFromParent(before);
        if (exits || ir_is(terminator, LLVMRet) || (has_meetings && ir_is(terminator, LLVMUnreachable)))
            ir_jump_instead(terminator, end);
    }
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(end);
    LLVMBuildRetVoid(builder);
}

Regions *find_partings(LLVMValueRef entry, const char *thread_index, unsigned scope) {
    static const struct kernel one_row = {.block = {{false, 0}, {true, 1}, {true, 1}}};
    prepare_control_flow(entry);
    LLVMValueRef index = LLVMGetNamedFunction(LLVMGetGlobalParent(entry), thread_index);
    if (index) ir_rename(index, PRIMITIVE_THREAD_IDX);
    Regions *regions = find_divergence(entry, &one_row, scope);
    if (index) ir_rename(index, thread_index);
    return regions;
}

LLVMValueRef any_in_warp(LLVMBuilderRef builder, LLVMValueRef wish, void *unused) {
    (void)unused;
    return LLVMBuildIsNotNull(builder, ir_call_named(builder, PRIMITIVE_BALLOT, ir_int(64), IR_VALUES(wish)), "");
}
