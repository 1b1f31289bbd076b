// An entry point's parameters as abi/opencl.h has them, and the shared variables that lie behind those.
#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "targets/opencl/rewrite.h"
#include "targets/opencl/rewriter.h"

#define BUILD(operation, ...) LLVMBuild##operation(rewriter->builder, __VA_ARGS__, "")

// A record is passed as a struct of whole words.
LLVMValueRef declare_copy_of_entry(const struct rewriter *rewriter, LLVMValueRef entry) {
    unsigned count = LLVMCountParams(entry), by_value = ir_attribute_kind("byval");
    LLVMTypeRef types[HD_OPENCL_ARGUMENTS + 1] = {pointer_to(STORAGE_GLOBAL), pointer_to(STORAGE_LOCAL),
                                                  pointer_to(STORAGE_LOCAL)};
    for (unsigned k = 0; k < count; k++) types[HD_OPENCL_CALL + k] = type_of_copy(rewriter, LLVMGetParam(entry, k));
    LLVMValueRef copy = ir_declare(rewriter->whole->module, ir_name(entry), ir_void(), types, HD_OPENCL_CALL + count);
    LLVMSetFunctionCallConv(copy, LLVMSPIRKERNELCallConv);
    for (unsigned k = 0; k < count; k++) {
        map_put(rewriter->values, LLVMGetParam(entry, k), LLVMGetParam(copy, HD_OPENCL_CALL + k));
        if (!by_value_bytes(entry, k)) continue;
        LLVMTypeRef words = LLVMArrayType2(ir_int(64), round_up(by_value_bytes(entry, k), 8) / 8);
        LLVMTypeRef record = LLVMStructTypeInContext(ir_context(), &words, 1, false);
        LLVMAddAttributeAtIndex(copy, HD_OPENCL_CALL + k + 1, LLVMCreateTypeAttribute(ir_context(), by_value, record));
        LLVMAddAttributeAtIndex(copy, HD_OPENCL_CALL + k + 1, ir_attribute("align", 8));
    }
    return copy;
}

uint64_t by_value_bytes(LLVMValueRef entry, unsigned parameter) {
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(entry, parameter + 1, ir_attribute_kind("byval"));
    return attribute ? ir_size_of(LLVMGetGlobalParent(entry), LLVMGetTypeAttributeValue(attribute)) : 0;
}

// A driver need align a parameter's local memory only for the type that it points at.
static LLVMValueRef aligned(const struct rewriter *rewriter, LLVMValueRef pointer, unsigned alignment) {
    LLVMValueRef gap = BUILD(And, BUILD(Neg, BUILD(PtrToInt, pointer, ir_int(64))), ir_i64(alignment - 1));
    return ir_advance(rewriter->builder, pointer, gap);
}

uint64_t place_shared_variables(const struct rewriter *rewriter, LLVMValueRef entry, LLVMValueRef copy) {
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) globals = list_new();
    ir_foreach_in_function(instruction, entry)
        ir_foreach_operand(k, instruction) ir_collect_globals(LLVMGetOperand(instruction, k), seen, globals);
    uint64_t bytes = 0;
    LLVMValueRef next = LLVMGetParam(copy, HD_OPENCL_SHARED);
    for (int wants_dynamic = 0; wants_dynamic < 2; wants_dynamic++)
        each(LLVMValueRef, global, globals) {
            if (LLVMTypeOf(global) != pointer_to(STORAGE_LOCAL) || LLVMIsDeclaration(global) != wants_dynamic) continue;
            if (g_str_equal(ir_name(global), "hd_opencl_exchange")) {
                map_put(rewriter->values, global, aligned(rewriter, LLVMGetParam(copy, HD_OPENCL_EXCHANGE), 4));
                continue;
            }
            uint64_t size = ir_size_of(LLVMGetGlobalParent(entry), LLVMGlobalGetValueType(global));
            map_put(rewriter->values, global, aligned(rewriter, next, LLVMGetAlignment(global)));
            next = ir_offset(rewriter->builder, map_get(rewriter->values, global), (int64_t)size);
            bytes += LLVMGetAlignment(global) + size;
        }
    return bytes;
}
