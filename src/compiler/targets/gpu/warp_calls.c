#include "targets/gpu/warp_calls.h"

#include "device/gpu/hardware.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/primitives.h"

struct shuffle {
    enum gpu_shuffle kind;
    unsigned n, width;
};

// The value of an expression over the lane's number, folded by the builder; NULL if it depends on anything else.
static LLVMValueRef fold(LLVMBuilderRef builder, LLVMValueRef value, unsigned lane, unsigned depth) {
    if (LLVMIsAConstantInt(value)) return value;
    if (ir_calls(value, PRIMITIVE_LANE)) return ir_i32(lane);
    bool is_select = ir_is(value, LLVMSelect), is_test = ir_is(value, LLVMICmp);
    if (!depth || !(is_select || is_test || LLVMIsABinaryOperator(value) || LLVMIsACastInst(value))) return NULL;
    LLVMValueRef parts[3] = {0}, folded;
    ir_foreach_operand(k, value) {
        parts[k] = fold(builder, LLVMGetOperand(value, k), lane, depth - 1);
        if (!parts[k]) return NULL;
    }
    if (is_select) folded = LLVMIsNull(parts[0]) ? parts[2] : parts[1];
    else if (is_test) folded = LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), parts[0], parts[1], "");
    else if (parts[1]) folded = LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(value), parts[0], parts[1], "");
    else folded = LLVMBuildCast(builder, LLVMGetInstructionOpcode(value), parts[0], LLVMTypeOf(value), "");
    return LLVMIsAConstantInt(folded);
}

static bool reads(struct shuffle shuffle, const int64_t *sources) {
    for (unsigned lane = 0; lane < GPU_LANES; lane++)
        if (gpu_shuffle_source(shuffle.kind, shuffle.n, shuffle.width, lane) != sources[lane]) return false;
    return true;
}

// The headers work out each lane's source, which for the usual patterns the instruction does for free.
static bool find_pattern(LLVMBuilderRef builder, LLVMValueRef source, struct shuffle *found) {
    enum { DEEPEST = 6 };
    int64_t sources[GPU_LANES];
    for (unsigned lane = 0; lane < GPU_LANES; lane++) {
        LLVMValueRef folded = fold(builder, source, lane, DEEPEST);
        if (!folded || !ir_is_integer(folded, &sources[lane])) return false;
    }
    for (found->width = GPU_LANES; found->width; found->width /= 2)
        for (found->kind = GPU_SHUFFLE_AT; found->kind <= GPU_SHUFFLE_XOR; found->kind++)
            for (found->n = 0; found->n < GPU_LANES; found->n++)
                if (reads(*found, sources)) return true;
    return false;
}

static LLVMValueRef build_shuffle(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef value, LLVMValueRef source) {
    struct shuffle shuffle;
    if (find_pattern(builder, source, &shuffle)) source = ir_i32(shuffle.n);
    else shuffle = (struct shuffle){GPU_SHUFFLE_AT, 0, GPU_LANES};
    LLVMTypeRef type = LLVMTypeOf(value), words = LLVMVectorType(ir_int(32), LLVMGetIntTypeWidth(type) / 32);
    value = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, value, ""), words, "");
    for (unsigned k = 0; k < LLVMGetVectorSize(words); k++) {
        LLVMValueRef word = LLVMBuildExtractElement(builder, value, ir_i32(k), "");
        word = ir_call_named(builder, "hd_gpu_shuffle", ir_int(32),
                             IR_VALUES(mask, word, ir_i32(shuffle.kind), source, ir_i32(shuffle.width)));
        value = LLVMBuildInsertElement(builder, value, word, ir_i32(k), "");
    }
    return LLVMBuildBitCast(builder, value, type, "");
}

LLVMValueRef build_ballot(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef vote) {
    return ir_call_named(builder, "hd_gpu_ballot", ir_int(32), IR_VALUES(mask, vote));
}

void lower_warp_call(LLVMValueRef call, LLVMValueRef mask) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef lanes = ir_load_local(builder, mask), result;
    if (ir_calls(call, PRIMITIVE_BALLOT))
        result = LLVMBuildZExt(builder, build_ballot(builder, lanes, LLVMGetOperand(call, 0)), LLVMTypeOf(call), "");
    else if (ir_calls(call, PRIMITIVE_WARP_SYNC))
        result = ir_call_named(builder, "hd_gpu_warp_sync", ir_void(), IR_VALUES(lanes));
    else result = build_shuffle(builder, lanes, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
    ir_replace(call, result);
}
