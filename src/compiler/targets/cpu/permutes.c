#include "targets/cpu/permutes.h"

#include "ir/build.h"
#include "ir/edit.h"

#define PERMUTE_PREFIX "hd.permute."

enum { MOST_PICKED_LANES = 8 };

LLVMValueRef build_permute(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef sources) {
    LLVMTypeRef type = LLVMTypeOf(values);
    g_autofree char *name = g_strdup_printf(PERMUTE_PREFIX "v%ui%u", LLVMGetVectorSize(type),
                                            LLVMGetIntTypeWidth(LLVMGetElementType(type)));
    LLVMValueRef call = ir_call_named(builder, name, type, IR_VALUES(values, sources));
    ir_set_memory(ir_callee(call), IR_MEMORY_NONE);
    ir_add_attributes(ir_callee(call), LLVMAttributeFunctionIndex, "nounwind willreturn speculatable");
    return call;
}

static LLVMValueRef gather_from_stack(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef sources,
                                      GHashTable *slots) {
    LLVMTypeRef type = LLVMTypeOf(values);
    if (!map_get(slots, type)) map_put(slots, type, ir_local(ir_current_function(builder), type, "permuted"));
    LLVMBuildStore(builder, values, map_get(slots, type));
    LLVMValueRef pointers =
        LLVMBuildInBoundsGEP2(builder, LLVMGetElementType(type), map_get(slots, type), &sources, 1, "");
    LLVMValueRef all = LLVMConstAllOnes(LLVMVectorType(ir_int(1), LLVMGetVectorSize(type)));
    return ir_call_intrinsic(builder, "llvm.masked.gather", IR_TYPES(type, LLVMTypeOf(pointers)),
                             IR_VALUES(pointers, all, LLVMGetPoison(type)));
}

// LLVM makes this one instruction where the processor has it.
static LLVMValueRef pick_each(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef sources) {
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(values));
    for (unsigned k = 0; k < LLVMGetVectorSize(LLVMTypeOf(values)); k++) {
        LLVMValueRef source = LLVMBuildExtractElement(builder, sources, ir_i32(k), "");
        result = LLVMBuildInsertElement(builder, result, LLVMBuildExtractElement(builder, values, source, ""),
                                        ir_i32(k), "");
    }
    return result;
}

bool lower_permutes(LLVMValueRef function) {
    g_autoptr(GHashTable) slots = map_new();
    bool found = false;
    ir_foreach_in_function(call, function) {
        if (!g_str_has_prefix(ir_callee_name(call), PERMUTE_PREFIX)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        LLVMValueRef values = LLVMGetOperand(call, 0), sources = LLVMGetOperand(call, 1);
        bool is_fixed = LLVMIsAConstantDataVector(sources) || LLVMIsAConstantAggregateZero(sources);
        ir_replace(call, is_fixed
                             ? LLVMBuildShuffleVector(builder, values, LLVMGetPoison(LLVMTypeOf(values)), sources, "")
                         : LLVMGetVectorSize(LLVMTypeOf(values)) <= MOST_PICKED_LANES
                             ? pick_each(builder, values, sources)
                             : gather_from_stack(builder, values, sources, slots));
        found = true;
    }
    return found;
}
