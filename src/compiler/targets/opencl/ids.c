#include "targets/opencl/ids.h"

#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/edit.h"

#define GROUP_SIZE "__spirv_BuiltInWorkgroupSize"

static LLVMAttributeRef range_of(uint64_t least, uint64_t most) {
    return LLVMCreateConstantRangeAttribute(ir_context(), ir_attribute_kind("range"), 64, &least,
                                            (uint64_t[]){most + 1});
}

static void limit_result(LLVMModuleRef module, const char *name, uint64_t least, uint64_t most) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (function) LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, range_of(least, most));
}

void describe_ids(LLVMModuleRef module) {
    limit_result(module, LOCAL_ID, 0, HD_MAX_BLOCK_THREADS - 1);
    limit_result(module, GROUP_SIZE, 1, HD_MAX_BLOCK_THREADS);
    limit_result(module, "__spirv_BuiltInGlobalInvocationId", 0, INT32_MAX);
    limit_result(module, "__spirv_BuiltInWorkgroupId", 0, HD_OPENCL_MOST_GROUPS - 1);
    limit_result(module, "__spirv_BuiltInNumWorkgroups", 1, HD_OPENCL_MOST_GROUPS);
}

unsigned layout_of_group(const struct entry *entry) {
    if (entry->plan.keeps_shape) return HD_OPENCL_KEEPS_SHAPE;
    return entry->kernel->kind == HD_KERNEL_FOR && !entry->plan.reduces ? 0 : HD_OPENCL_STACKS_WARPS;
}

static LLVMValueRef ask_along(LLVMBuilderRef builder, LLVMValueRef call, int axis, uint64_t most) {
    LLVMValueRef answer = ir_call(builder, ir_callee(call), IR_VALUES(ir_i32(axis)));
    LLVMAddCallSiteAttribute(answer, LLVMAttributeReturnIndex, range_of(0, most));
    return answer;
}

void limit_to_shape(LLVMValueRef function, const struct entry *entry) {
    ir_foreach_in_function(call, function) {
        int64_t axis;
        if (ir_calls(call, LOCAL_ID) && ir_is_integer(LLVMGetOperand(call, 0), &axis) && entry->plan.block[axis])
            LLVMAddCallSiteAttribute(call, LLVMAttributeReturnIndex,
                                     range_of(0, (uint64_t)entry->plan.block[axis] - 1));
    }
}

void stack_warps(LLVMValueRef function, const struct entry *entry, unsigned lanes) {
    unsigned most_warps = entry->most_threads / lanes;
    ir_foreach_in_function(call, function) {
        bool is_id = ir_calls(call, LOCAL_ID);
        if (!is_id && !ir_calls(call, GROUP_SIZE)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        LLVMValueRef row = LLVMBuildNSWMul(builder, ask_along(builder, call, 1, most_warps - is_id), ir_i64(lanes), "");
        if (is_id) row = LLVMBuildNSWAdd(builder, row, ask_along(builder, call, 0, lanes - 1), "");
        ir_replace(call, LLVMBuildSelect(builder, LLVMBuildIsNull(builder, LLVMGetOperand(call, 0), ""), row,
                                         ir_i64(!is_id), ""));
    }
}
