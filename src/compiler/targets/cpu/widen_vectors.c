// Building blocks for vector code: slices, masks as bits, and branches to slow paths.
#include "targets/cpu/widener.h"

#include <llvm-c/DebugInfo.h>

#include "ir/edit.h"

static unsigned length_of(LLVMValueRef vector) { return LLVMGetVectorSize(LLVMTypeOf(vector)); }

static LLVMValueRef shuffle(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, int64_t first, int64_t step,
                            unsigned count) {
    g_autofree LLVMValueRef *indices = g_new(LLVMValueRef, count);
    for (unsigned k = 0; k < count; k++) {
        int64_t index = first + step * k;
        indices[k] = index < 2 * (int64_t)length_of(a) ? ir_i32(index) : LLVMGetPoison(ir_int(32));
    }
    return LLVMBuildShuffleVector(builder, a, b, LLVMConstVector(indices, count), "");
}

LLVMValueRef build_slice(LLVMBuilderRef builder, LLVMValueRef vector, int64_t first, int64_t step, unsigned count) {
    if (first == 0 && step == 1 && count == length_of(vector)) return vector;
    return shuffle(builder, vector, LLVMGetPoison(LLVMTypeOf(vector)), first, step, count);
}

LLVMValueRef build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned count) {
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    return build_slice(builder, LLVMBuildInsertElement(builder, empty, scalar, ir_i64(0), ""), 0, 0, count);
}

LLVMValueRef build_concatenation(LLVMBuilderRef builder, LLVMValueRef *parts, unsigned count) {
    for (; count > 1; count /= 2)
        for (unsigned k = 0; k < count / 2; k++)
            parts[k] = shuffle(builder, parts[2 * k], parts[2 * k + 1], 0, 1, 2 * length_of(parts[2 * k]));
    return parts[0];
}

LLVMValueRef mask_vector(struct widener *widener) {
    return vector_of(widener, widener->mask ? widener->mask : ir_bool(true));
}

static LLVMValueRef narrow_bits_of(LLVMBuilderRef builder, LLVMValueRef flags) {
    LLVMTypeRef type = ir_int(length_of(flags));
    if (flags == LLVMConstAllOnes(LLVMTypeOf(flags))) return LLVMConstAllOnes(type);
    if (ir_is(flags, LLVMBitCast) && LLVMTypeOf(LLVMGetOperand(flags, 0)) == type) return LLVMGetOperand(flags, 0);
    return LLVMBuildBitCast(builder, flags, type, "");
}

LLVMValueRef bits_of(LLVMBuilderRef builder, LLVMValueRef flags) {
    return LLVMBuildZExtOrBitCast(builder, narrow_bits_of(builder, flags), ir_int(64), "");
}

bool comes_from_bits(LLVMValueRef flags) {
    if (LLVMIsConstant(flags)) return !LLVMIsUndef(flags);
    return ir_is(flags, LLVMBitCast) && ir_has_kind(LLVMGetOperand(flags, 0), LLVMIntegerTypeKind);
}

bool is_nearly_always_full(struct widener *widener) { return widener->mask && comes_from_bits(mask_vector(widener)); }

LLVMValueRef flags_of(const struct widener *widener, LLVMValueRef bits) {
    LLVMValueRef narrow = LLVMBuildTruncOrBitCast(widener->builder, bits, ir_int(widener->width), "");
    return LLVMBuildBitCast(widener->builder, narrow, wide_type(widener, ir_int(1)), "");
}

LLVMValueRef bits_below(LLVMBuilderRef builder, LLVMValueRef count, unsigned limit) {
    count = LLVMBuildZExtOrBitCast(builder, count, ir_int(64), "");
    LLVMValueRef some = LLVMBuildNot(builder, LLVMBuildShl(builder, ir_i64(-1), count, ""), "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, count, ir_i64(limit), ""), some,
                           ir_i64((int64_t)(UINT64_MAX >> (64 - limit))), "");
}

LLVMValueRef build_any(LLVMBuilderRef builder, LLVMValueRef flags) {
    return LLVMBuildIsNotNull(builder, narrow_bits_of(builder, flags), "any");
}

LLVMValueRef build_all(LLVMBuilderRef builder, LLVMValueRef flags) {
    LLVMValueRef bits = narrow_bits_of(builder, flags);
    return LLVMBuildICmp(builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "all");
}

void expect_true(LLVMValueRef branch) {
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(ir_context(), "branch_weights", 14),
                                 LLVMValueAsMetadata(ir_i32(100)), LLVMValueAsMetadata(ir_i32(1))};
    LLVMSetMetadata(branch, ir_metadata_kind("prof"),
                    LLVMMetadataAsValue(ir_context(), LLVMMDNodeInContext2(ir_context(), weights, 3)));
}

static LLVMMetadataRef loop_setting(const char *name, unsigned number) {
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(ir_context(), name, strlen(name)),
                               LLVMValueAsMetadata(ir_i32(number))};
    return LLVMMDNodeInContext2(ir_context(), parts, number ? 2 : 1);
}

void set_unrolling(LLVMValueRef back_edge, unsigned count) {
    LLVMMetadataRef parts[] = {
        LLVMTemporaryMDNode(ir_context(), NULL, 0),
        loop_setting(count ? "llvm.loop.unroll.count" : "llvm.loop.unroll.runtime.disable", count),
        loop_setting("llvm.loop.isvectorized", 1)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(ir_context(), parts, count ? 2 : 3);
    LLVMMetadataReplaceAllUsesWith(parts[0], loop);
    LLVMSetMetadata(back_edge, ir_metadata_kind("llvm.loop"), LLVMMetadataAsValue(ir_context(), loop));
}

static void continue_in(struct widener *widener, LLVMBasicBlockRef block) {
    LLVMPositionBuilderAtEnd(widener->builder, block);
    g_hash_table_remove_all(widener->built);
}

struct fork fork_evenly(struct widener *widener, LLVMValueRef condition) {
    LLVMBasicBlockRef first = ir_new_block(widener->function, "fast");
    struct fork fork = {.otherwise = ir_new_block(widener->function, "slow"),
                        .after = ir_new_block(widener->function, "either")};
    LLVMBuildCondBr(widener->builder, condition, first, fork.otherwise);
    LLVMPositionBuilderAtEnd(widener->builder, first);
    return fork;
}

struct fork fork_begin(struct widener *widener, LLVMValueRef condition) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(widener->builder);
    struct fork fork = fork_evenly(widener, condition);
    expect_true(LLVMGetBasicBlockTerminator(before));
    return fork;
}

void fork_otherwise(struct widener *widener, struct fork *fork, LLVMValueRef value) {
    fork->first_value = value;
    fork->first_end = LLVMGetInsertBlock(widener->builder);
    LLVMBuildBr(widener->builder, fork->after);
    continue_in(widener, fork->otherwise);
}

LLVMValueRef fork_end(struct widener *widener, struct fork *fork, LLVMValueRef value) {
    LLVMBasicBlockRef second_end = LLVMGetInsertBlock(widener->builder);
    if (!LLVMGetBasicBlockTerminator(second_end)) LLVMBuildBr(widener->builder, fork->after);
    continue_in(widener, fork->after);
    if (!value) return NULL;
    LLVMValueRef phi = LLVMBuildPhi(widener->builder, LLVMTypeOf(value), "");
    ir_add_incoming(phi, fork->first_value, fork->first_end);
    ir_add_incoming(phi, value, second_end);
    return phi;
}
