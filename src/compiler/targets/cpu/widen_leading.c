// Consecutive accesses by the first so many lanes, as at the end of a row: a plain one for each bit of the count. The
// count is the same in every row, so the branches are predicted.
#include "targets/cpu/widener.h"

static LLVMValueRef leading_count(struct widener *widener) {
    LLVMValueRef count = scalar_of(widener, LLVMGetOperand(widener->mask, 0));
    return ir_call_intrinsic(widener->builder, "llvm.umin", IR_TYPES(ir_int(64)),
                             IR_VALUES(count, ir_i64(widener->width)));
}

static struct fork fork_on_bit(struct widener *widener, LLVMValueRef count, unsigned lanes) {
    LLVMValueRef bit = LLVMBuildAnd(widener->builder, count, ir_i64(lanes), "");
    return fork_evenly(widener, LLVMBuildIsNotNull(widener->builder, bit, ""));
}

// The part of so many lanes follows the longer ones.
static LLVMValueRef address_of_part(struct widener *widener, LLVMValueRef old, LLVMValueRef count, unsigned lanes) {
    LLVMValueRef before = LLVMBuildAnd(widener->builder, count, ir_i64(-2 * (int64_t)lanes), "");
    return step_from(widener->builder, scalar_of(widener, ir_accessed_pointer(old)), (int64_t)ir_accessed_bytes(old),
                     before);
}

void store_leading(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef count = leading_count(widener), rest = vector_of(widener, LLVMGetOperand(old, 0));
    for (unsigned lanes = widener->width; lanes; lanes /= 2) {
        LLVMValueRef part = build_slice(builder, rest, 0, 1, lanes);
        struct fork fork = fork_on_bit(widener, count, lanes);
        ir_store(builder, part, address_of_part(widener, old, count, lanes), 1);
        fork_otherwise(widener, &fork, lanes == widener->width ? part : build_slice(builder, rest, lanes, 1, lanes));
        rest = fork_end(widener, &fork, part);
    }
}

LLVMValueRef load_leading(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef count = leading_count(widener), rest = LLVMConstNull(LLVMVectorType(LLVMTypeOf(old), 1));
    for (unsigned lanes = 1; lanes <= widener->width; lanes *= 2) {
        bool is_whole = lanes == widener->width;
        struct fork fork = fork_on_bit(widener, count, lanes);
        LLVMValueRef part = ir_load(builder, LLVMTypeOf(rest), address_of_part(widener, old, count, lanes), 1);
        fork_otherwise(widener, &fork, is_whole ? part : build_concatenation(builder, IR_VALUES(part, rest)));
        rest =
            fork_end(widener, &fork,
                     is_whole ? rest : build_concatenation(builder, IR_VALUES(rest, LLVMConstNull(LLVMTypeOf(rest)))));
    }
    return rest;
}
