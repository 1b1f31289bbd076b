#include "targets/cpu/sparse_scatters.h"

#include "ir/build.h"

enum { MOST_LANES = 4 };

static bool is_on(LLVMValueRef mask, unsigned lane) { return LLVMGetAggregateElement(mask, lane) == ir_bool(true); }

static bool is_sparse(LLVMValueRef mask) {
    if (!LLVMIsAConstantVector(mask)) return false;
    unsigned count = 0;
    for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(mask)); lane++) count += is_on(mask, lane);
    return count <= MOST_LANES;
}

bool split_sparse_scatters(LLVMValueRef function) {
    bool has_split = false;
    ir_foreach_in_function(call, function) {
        if (!g_str_has_prefix(ir_callee_name(call), "llvm.masked.scatter.")) continue;
        LLVMValueRef values = LLVMGetOperand(call, 0), pointers = LLVMGetOperand(call, 1);
        LLVMValueRef mask = LLVMGetOperand(call, 2);
        if (!is_sparse(mask)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(mask)); lane++)
            if (is_on(mask, lane))
                ir_store(builder, LLVMBuildExtractElement(builder, values, ir_i32(lane), ""),
                         LLVMBuildExtractElement(builder, pointers, ir_i32(lane), ""), 1);
        LLVMInstructionEraseFromParent(call);
        has_split = true;
    }
    return has_split;
}
