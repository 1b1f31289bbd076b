#include "targets/opencl/hidden_zero.h"

#include "abi/opencl.h"
#include "ir/build.h"
#include "targets/opencl/intrinsics.h"

#define BUILD(operation, ...) LLVMBuild##operation(builder, __VA_ARGS__, "")
#define DIMENSIONS "__spirv_BuiltInWorkDim"

// Every launch has three dimensions, which a driver cannot know.
LLVMValueRef build_hidden_zero(LLVMValueRef function) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(function);
    LLVMValueRef hides =
        call_pure(builder, "__spirv_SpecConstant", ir_int(32), IR_VALUES(ir_i32(HD_OPENCL_HIDE_ZERO), ir_i32(0)));
    LLVMValueRef zero = BUILD(Sub, call_pure(builder, DIMENSIONS, ir_int(32), NULL, 0), ir_i32(3));
    return BUILD(Select, BUILD(IsNull, hides), ir_i32(0), zero);
}

LLVMValueRef build_hidden_false(LLVMBuilderRef builder, LLVMValueRef zero) {
    return BUILD(ICmp, LLVMIntSLT, zero, ir_i32(0));
}

bool has_hidden_zero(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        if (strstr(ir_name(function), DIMENSIONS)) return true;
    return false;
}
