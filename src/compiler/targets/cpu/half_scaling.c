#include "targets/cpu/half_scaling.h"

#include "ir/build.h"
#include "ir/edit.h"

void scale_halves_as_floats(LLVMValueRef function) {
    ir_foreach_in_function(call, function) {
        LLVMTypeRef halves = LLVMTypeOf(call);
        if (!g_str_has_prefix(ir_callee_name(call), "llvm.ldexp.v") ||
            LLVMGetTypeKind(LLVMGetElementType(halves)) != LLVMHalfTypeKind)
            continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        LLVMTypeRef floats = LLVMVectorType(LLVMFloatTypeInContext(ir_context()), LLVMGetVectorSize(halves));
        LLVMValueRef values = LLVMBuildFPExt(builder, LLVMGetOperand(call, 0), floats, "");
        LLVMValueRef exponents = LLVMGetOperand(call, 1);
        LLVMValueRef scaled = ir_call_intrinsic(builder, "llvm.ldexp", IR_TYPES(floats, LLVMTypeOf(exponents)),
                                                IR_VALUES(values, exponents));
        ir_replace(call, LLVMBuildFPTrunc(builder, scaled, halves, ""));
    }
}
