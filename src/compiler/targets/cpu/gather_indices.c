#include "targets/cpu/gather_indices.h"

#include "ir/edit.h"
#include "targets/cpu/widener.h"

static bool is_vector(LLVMValueRef value) { return ir_has_kind(value, LLVMVectorTypeKind); }

static bool is_unsigned_word(LLVMValueRef index) {
    return ir_is(index, LLVMZExt) && !LLVMGetNNeg(index) &&
           LLVMGetElementType(LLVMTypeOf(LLVMGetOperand(index, 0))) == ir_int(32);
}

// Gives the address plus `member`, as a base and one index. An unsigned index is counted from the middle of its range.
static LLVMValueRef repeat_address(LLVMBuilderRef builder, LLVMValueRef address, int64_t member) {
    LLVMValueRef base = ir_offset(builder, LLVMGetOperand(address, 0), member), index = LLVMGetOperand(address, 1);
    LLVMTypeRef element = LLVMGetGEPSourceElementType(address);
    if (is_unsigned_word(index)) {
        LLVMValueRef middle = build_splat(builder, ir_i32(INT32_MIN), LLVMGetVectorSize(LLVMTypeOf(index)));
        base = LLVMBuildGEP2(builder, element, base, IR_VALUES(ir_i64(-(int64_t)INT32_MIN)), "");
        index =
            LLVMBuildSExt(builder, LLVMBuildXor(builder, LLVMGetOperand(index, 0), middle, ""), LLVMTypeOf(index), "");
    } else if (ir_is(index, LLVMZExt) && LLVMGetNNeg(index)) {
        index = LLVMBuildSExt(builder, LLVMGetOperand(index, 0), LLVMTypeOf(index), "");
    } else if (ir_is(index, LLVMZExt) || ir_is(index, LLVMSExt)) {
        index = ir_insert_copy(builder, index);
    }
    return LLVMBuildGEP2(builder, element, base, &index, 1, "");
}

void narrow_gather_indices(LLVMValueRef function) {
    ir_foreach_in_function(call, function) {
        bool is_scatter = g_str_has_prefix(ir_callee_name(call), "llvm.masked.scatter");
        if (!is_scatter && !g_str_has_prefix(ir_callee_name(call), "llvm.masked.gather")) continue;
        LLVMValueRef address = LLVMGetOperand(call, is_scatter);
        int64_t member = 0;
        if (ir_is(address, LLVMGetElementPtr) && ir_constant_offset(ir_module_of(call), address, &member))
            address = LLVMGetOperand(address, 0);
        else member = 0;
        if (!ir_is(address, LLVMGetElementPtr) || LLVMGetNumOperands(address) != 2 ||
            is_vector(LLVMGetOperand(address, 0)))
            continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        LLVMSetOperand(call, is_scatter, repeat_address(builder, address, member));
    }
}
