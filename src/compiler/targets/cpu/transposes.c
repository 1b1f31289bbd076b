#include "targets/cpu/transposes.h"

#include "ir/edit.h"
#include "targets/cpu/widener.h"

// In each chunk, alternate elements of the lower halves of `a` and `b`, or of the upper.
static LLVMValueRef interleave(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, unsigned side,
                               unsigned is_upper) {
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(a));
    LLVMValueRef sources[HD_MAX_WARP_SIZE];
    for (unsigned k = 0; k < count; k++)
        sources[k] = ir_i32(k % 2 * count + k / side * side + is_upper * side / 2 + k % side / 2);
    return LLVMBuildShuffleVector(builder, a, b, LLVMConstVector(sources, count), "");
}

// Transposes squares with a side of one chunk, as many at once as a register holds.
static void transpose_squares(LLVMBuilderRef builder, struct matrix from, struct matrix to, unsigned side,
                              unsigned squares) {
    LLVMTypeRef element = side == 4 ? LLVMFloatTypeInContext(ir_context()) : LLVMDoubleTypeInContext(ir_context());
    LLVMValueRef lines[TRANSPOSED_CHUNK_BYTES] = {0}, mixed[TRANSPOSED_CHUNK_BYTES] = {0};
    for (unsigned row = 0; row < side; row++) {
        for (unsigned k = 0; k < squares; k++)
            mixed[k] = ir_load(builder, LLVMVectorType(element, side),
                               ir_offset(builder, from.start, (k * side + row) * from.stride), 1);
        lines[row] = build_concatenation(builder, mixed, squares);
    }
    for (unsigned round = 1; round < side; round *= 2) {
        for (unsigned k = 0; k < side; k++)
            mixed[k] = interleave(builder, lines[k / 2], lines[k / 2 + side / 2], side, k % 2);
        memcpy(lines, mixed, sizeof lines);
    }
    for (unsigned k = 0; k < side; k++) ir_store(builder, lines[k], ir_offset(builder, to.start, k * to.stride), 1);
}

void build_transpose(LLVMValueRef next, struct matrix from, struct matrix to, unsigned element_bytes,
                     unsigned register_bytes) {
    unsigned side = TRANSPOSED_CHUNK_BYTES / element_bytes;
    unsigned rows = MIN(register_bytes / element_bytes, from.rows & (0 - from.rows));
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(next), head = ir_split_before(next);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(head);
    struct ir_counted_loop across = ir_begin_loop(builder, ir_i64(from.columns / side));
    from.start = step_from(builder, from.start, TRANSPOSED_CHUNK_BYTES, across.index);
    to.start = step_from(builder, to.start, side * to.stride, across.index);
    for (unsigned done = 0; done < from.rows; done += rows) {
        transpose_squares(builder, from, to, side, rows / side);
        from.start = ir_offset(builder, from.start, rows * from.stride);
        to.start = ir_offset(builder, to.start, (int64_t)rows * element_bytes);
    }
    ir_end_loop(builder, across);
    set_unrolling(LLVMGetBasicBlockTerminator(across.body), 1);
    LLVMBuildBr(builder, rest);
}
