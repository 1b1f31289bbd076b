#include "targets/cpu/mask_bytes.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/cpu/liveness.h"

static bool is_long_mask(LLVMValueRef value, unsigned register_bytes) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return ir_has_kind(value, LLVMVectorTypeKind) && LLVMGetElementType(type) == ir_int(1) &&
           LLVMGetVectorSize(type) > register_bytes;
}

static LLVMTypeRef bytes_type(LLVMValueRef mask) {
    return LLVMVectorType(ir_int(8), LLVMGetVectorSize(LLVMTypeOf(mask)));
}

static LLVMValueRef to_bytes(LLVMValueRef mask, LLVMValueRef before) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(before);
    return LLVMBuildSExt(builder, mask, bytes_type(mask), "");
}

static LLVMValueRef to_mask(LLVMBuilderRef builder, LLVMValueRef bytes) {
    return LLVMBuildICmp(builder, LLVMIntSLT, bytes, LLVMConstNull(LLVMTypeOf(bytes)), "");
}

static void replace_phi(LLVMValueRef phi) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(phi);
    LLVMValueRef bytes = LLVMBuildPhi(builder, bytes_type(phi), "");
    g_autoptr(GHashTable) by_block = map_new();
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, k);
        if (!map_get(by_block, from))
            map_put(by_block, from, to_bytes(LLVMGetIncomingValue(phi, k), LLVMGetBasicBlockTerminator(from)));
        ir_add_incoming(bytes, map_get(by_block, from), from);
    }
    LLVMPositionBuilderBefore(builder, ir_first_after_phis(LLVMGetInstructionParent(phi)));
    ir_replace(phi, to_mask(builder, bytes));
}

void pass_masks_as_bytes(LLVMValueRef function, unsigned register_bytes) {
    g_autoptr(GPtrArray) phis = list_new(), others = list_new();
    // LLVM repeats a comparison in each block that uses it.
    ir_foreach_in_function(mask, function)
        if (is_long_mask(mask, register_bytes) && !LLVMIsACmpInst(mask))
            list_add(ir_is(mask, LLVMPHI) ? phis : others, mask);
    each(LLVMValueRef, phi, phis) replace_phi(phi);
    each(LLVMValueRef, mask, others) {
        LLVMValueRef bytes = to_bytes(mask, LLVMGetNextInstruction(mask));
        replace_distant_uses(mask, to_mask, bytes);
        if (!LLVMGetFirstUse(bytes)) LLVMInstructionEraseFromParent(bytes);
    }
}
