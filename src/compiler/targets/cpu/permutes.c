#include "targets/cpu/permutes.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/cpu/widener.h"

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

// Each register of the result is a permute of every register of the values, and the sources' high bits choose one.
static LLVMValueRef permute_words(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef sources, unsigned lanes) {
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(values)) / lanes;
    const char *name = lanes == 8 ? "llvm.x86.avx2.permd" : "llvm.x86.avx512.permvar.si.512";
    LLVMValueRef results[HD_MAX_WARP_SIZE], choices[HD_MAX_WARP_SIZE] = {0};
    for (unsigned k = 0; k < count; k++) {
        LLVMValueRef own = build_slice(builder, sources, k * lanes, 1, lanes);
        for (unsigned from = 0; from < count; from++)
            choices[from] = ir_call_intrinsic(builder, name, NULL, 0,
                                              IR_VALUES(build_slice(builder, values, from * lanes, 1, lanes), own));
        for (unsigned left = count, bit = lanes; left > 1; left /= 2, bit *= 2) {
            LLVMValueRef set = LLVMBuildAnd(builder, own, build_splat(builder, ir_i32(bit), lanes), "");
            LLVMValueRef is_lower = LLVMBuildIsNull(builder, set, "");
            for (unsigned pair = 0; pair < left; pair += 2)
                choices[pair / 2] = LLVMBuildSelect(builder, is_lower, choices[pair], choices[pair + 1], "");
        }
        results[k] = choices[0];
    }
    return build_concatenation(builder, results, count);
}

static LLVMValueRef permute_registers(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef sources,
                                      const struct isa *isa) {
    LLVMTypeRef type = LLVMTypeOf(values), words = LLVMTypeOf(sources);
    unsigned width = LLVMGetVectorSize(type), lanes = MIN(isa->vector_bytes / 4, width);
    if (type == words) return permute_words(builder, values, sources, lanes);
    LLVMValueRef half = build_splat(builder, ir_i64(32), width);
    LLVMValueRef halves[2] = {values, LLVMBuildLShr(builder, values, half, "")};
    for (unsigned k = 0; k < 2; k++)
        halves[k] = LLVMBuildZExt(
            builder, permute_words(builder, LLVMBuildTrunc(builder, halves[k], words, ""), sources, lanes), type, "");
    return LLVMBuildOr(builder, halves[0], LLVMBuildShl(builder, halves[1], half, ""), "");
}

static bool is_fixed(LLVMValueRef sources) {
    return LLVMIsAConstantDataVector(sources) || LLVMIsAConstantAggregateZero(sources);
}

static LLVMValueRef lower(LLVMValueRef call, const struct isa *isa, GHashTable *slots) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef values = LLVMGetOperand(call, 0), sources = LLVMGetOperand(call, 1);
    unsigned width = LLVMGetVectorSize(LLVMTypeOf(values));
    if (is_fixed(sources))
        return LLVMBuildShuffleVector(builder, values, LLVMGetPoison(LLVMTypeOf(values)), sources, "");
    if (isa->has_gathers && width >= MOST_PICKED_LANES) return permute_registers(builder, values, sources, isa);
    return width <= MOST_PICKED_LANES ? pick_each(builder, values, sources)
                                      : gather_from_stack(builder, values, sources, slots);
}

bool lower_permutes(LLVMValueRef function, const struct isa *isa) {
    g_autoptr(GHashTable) slots = map_new();
    bool found = false;
    ir_foreach_in_function(call, function) {
        if (!g_str_has_prefix(ir_callee_name(call), PERMUTE_PREFIX)) continue;
        ir_replace(call, lower(call, isa, slots));
        found = true;
    }
    return found;
}
