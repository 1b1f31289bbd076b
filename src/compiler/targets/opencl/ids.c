#include "targets/opencl/ids.h"

#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/opencl/intrinsics.h"

#define GROUP_SIZE "__spirv_BuiltInWorkgroupSize"
#define BUILD(operation, ...) LLVMBuild##operation(builder, __VA_ARGS__, "")

static LLVMAttributeRef range_of(unsigned bits, uint64_t least, uint64_t most) {
    return LLVMCreateConstantRangeAttribute(ir_context(), ir_attribute_kind("range"), bits, &least,
                                            (uint64_t[]){most + 1});
}

static void limit_result(LLVMModuleRef module, const char *name, uint64_t least, uint64_t most) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (function) LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, range_of(64, least, most));
}

void keep_lanes_and_warps(LLVMModuleRef module) {
    static const char *const names[] = {PRIMITIVE_LANE, PRIMITIVE_WARP_IDX};
    for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
        if (LLVMGetNamedFunction(module, names[k])) ir_delete_body(LLVMGetNamedFunction(module, names[k]));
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

static LLVMValueRef limited(LLVMValueRef call, uint64_t most) {
    LLVMAddCallSiteAttribute(call, LLVMAttributeReturnIndex, range_of(LLVMGetIntTypeWidth(LLVMTypeOf(call)), 0, most));
    return call;
}

void limit_to_shape(LLVMValueRef function, const struct entry *entry) {
    ir_foreach_in_function(call, function) {
        int64_t axis;
        if (ir_calls(call, LOCAL_ID) && ir_is_integer(LLVMGetOperand(call, 0), &axis) && entry->plan.block[axis])
            limited(call, (uint64_t)entry->plan.block[axis] - 1);
    }
}

static LLVMValueRef ask_along(LLVMBuilderRef builder, const char *name, int axis, uint64_t most) {
    return limited(call_pure(builder, name, ir_int(64), IR_VALUES(ir_i32(axis))), most);
}

// In a sub-group that is its own number. To a driver for a CPU only that is a constant vector, and so makes constants
// of a shuffle's sources and of tests on the lane.
static LLVMValueRef place_in_row(LLVMBuilderRef builder, struct rows rows) {
    if (!rows.are_sub_groups) return ask_along(builder, LOCAL_ID, 0, rows.lanes - 1);
    return BUILD(ZExt, limited(call_pure(builder, SUB_GROUP_ID, ir_int(32), NULL, 0), rows.lanes - 1), ir_int(64));
}

static LLVMValueRef answer_in_rows(LLVMValueRef call, const struct entry *entry, struct rows rows) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    unsigned most_rows = entry->most_threads / rows.lanes;
    LLVMValueRef lanes = ir_i64(rows.lanes), warp_size = ir_i64(rows.warp_size);
    if (ir_calls(call, GROUP_SIZE)) {
        LLVMValueRef threads = BUILD(NSWMul, ask_along(builder, GROUP_SIZE, 1, most_rows), lanes);
        return BUILD(Select, BUILD(IsNull, LLVMGetOperand(call, 0)), threads, ir_i64(1));
    }
    LLVMValueRef row = ask_along(builder, LOCAL_ID, 1, most_rows - 1), place = place_in_row(builder, rows);
    if (ir_calls(call, PRIMITIVE_LANE)) return BUILD(Trunc, BUILD(URem, place, warp_size), ir_int(32));
    if (ir_calls(call, PRIMITIVE_WARP_IDX)) {
        LLVMValueRef first = BUILD(NSWMul, row, ir_i64(rows.lanes / rows.warp_size));
        return BUILD(Trunc, BUILD(NSWAdd, first, BUILD(UDiv, place, warp_size)), ir_int(32));
    }
    LLVMValueRef thread = BUILD(NSWAdd, BUILD(NSWMul, row, lanes), place);
    return BUILD(Select, BUILD(IsNull, LLVMGetOperand(call, 0)), thread, ir_i64(0));
}

void stack_warps(LLVMValueRef function, const struct entry *entry, struct rows rows) {
    ir_foreach_in_function(call, function)
        if (ir_calls(call, LOCAL_ID) || ir_calls(call, GROUP_SIZE) || ir_calls(call, PRIMITIVE_LANE) ||
            ir_calls(call, PRIMITIVE_WARP_IDX))
            ir_replace(call, answer_in_rows(call, entry, rows));
}
