// A warp's reduction or scan. Lanes that are off get a value that changes nothing, and then take every step with the
// others, which is the order that heddle/impl/folds.h gives on any device.
#include "targets/cpu/widener.h"

#include <heddle/impl/operations.h>

enum { VALUE, NEUTRAL, BYTES, OPERATION, KIND, SCANS, SEGMENT };

static int64_t setting(LLVMValueRef old, unsigned operand) {
    return LLVMConstIntGetSExtValue(LLVMGetOperand(old, operand));
}

static LLVMValueRef apply(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef a, LLVMValueRef b) {
    static const unsigned opcodes[] = {[HD_IMPL_ADD] = LLVMAdd, LLVMMul, [HD_IMPL_AND] = LLVMAnd, LLVMOr, LLVMXor};
    static const char *const extremes[][2] = {[HD_IMPL_BOOL] = {"llvm.umin", "llvm.umax"},
                                              [HD_IMPL_UNSIGNED] = {"llvm.umin", "llvm.umax"},
                                              [HD_IMPL_SIGNED] = {"llvm.smin", "llvm.smax"},
                                              [HD_IMPL_REAL] = {"llvm.minimumnum", "llvm.maximumnum"}};
    int64_t operation = setting(old, OPERATION), kind = setting(old, KIND);
    if (operation == HD_IMPL_MIN || operation == HD_IMPL_MAX)
        return ir_call_intrinsic(builder, extremes[kind][operation - HD_IMPL_MIN], IR_TYPES(LLVMTypeOf(a)),
                                 IR_VALUES(a, b));
    if (kind != HD_IMPL_REAL) return LLVMBuildBinOp(builder, opcodes[operation], a, b, "");
    return LLVMBuildBinOp(builder, operation == HD_IMPL_ADD ? LLVMFAdd : LLVMFMul, a, b, "");
}

static LLVMValueRef take_step(const struct widener *widener, LLVMValueRef old, LLVMValueRef values, unsigned half) {
    bool scans = setting(old, SCANS);
    LLVMValueRef sources[HD_MAX_WARP_SIZE], changes[HD_MAX_WARP_SIZE];
    for (unsigned lane = 0; lane < widener->width; lane++) {
        sources[lane] = ir_i32(scans ? (lane | (half - 1)) & ~half : lane ^ half);
        changes[lane] = ir_bool(!scans || lane & half);
    }
    LLVMValueRef others =
        LLVMBuildShuffleVector(widener->builder, values, values, LLVMConstVector(sources, widener->width), "");
    return LLVMBuildSelect(widener->builder, LLVMConstVector(changes, widener->width),
                           apply(widener->builder, old, others, values), values, "");
}

// For an operand that is the same in all lanes that are on.
static LLVMValueRef common_operand(struct widener *widener, LLVMValueRef operand) {
    if (is_uniform(widener->shapes, operand)) return scalar_of(widener, operand);
    LLVMValueRef lane = ir_call_intrinsic(widener->builder, "llvm.cttz", IR_TYPES(ir_int(64)),
                                          IR_VALUES(bits_of(widener->builder, mask_vector(widener)), ir_bool(true)));
    return LLVMBuildExtractElement(widener->builder, vector_of(widener, operand), lane, "");
}

struct wide widen_fold(struct widener *widener, LLVMValueRef old) {
    if (widener->width == 1) return (struct wide){.bases = {scalar_of(widener, LLVMGetOperand(old, VALUE))}};
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef word = ir_int(8 * (unsigned)setting(old, BYTES)), number = word;
    if (setting(old, KIND) == HD_IMPL_REAL)
        number = word == ir_int(32) ? LLVMFloatTypeInContext(ir_context()) : LLVMDoubleTypeInContext(ir_context());
    LLVMValueRef segment = common_operand(widener, LLVMGetOperand(old, SEGMENT)), both[2];
    for (unsigned k = VALUE; k <= NEUTRAL; k++)
        both[k] =
            LLVMBuildTruncOrBitCast(builder, vector_of(widener, LLVMGetOperand(old, k)), wide_type(widener, word), "");
    LLVMValueRef values = LLVMBuildSelect(builder, mask_vector(widener), both[VALUE], both[NEUTRAL], "");
    values = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, values, ""), wide_type(widener, number), "");
    for (unsigned step = 1; step < widener->width; step *= 2) {
        unsigned half = setting(old, SCANS) ? step : widener->width / 2 / step;
        values = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, ir_i32(half), segment, ""),
                                 take_step(widener, old, values, half), values, "");
    }
    values = LLVMBuildBitCast(builder, values, wide_type(widener, word), "");
    return (struct wide){.vector = LLVMBuildZExtOrBitCast(builder, values, wide_type(widener, ir_int(64)), "")};
}
