#include "targets/opencl/copies.h"

#include "ir/build.h"
#include "ir/edit.h"

enum { TO, FROM, BYTES };
enum { WIDEST_WORD = 8, MOST_UNROLLED_WORDS = 16 };

static unsigned alignment_of(LLVMValueRef call, unsigned operand) {
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, operand + 1, ir_attribute_kind("align"));
    return alignment ? (unsigned)MIN(LLVMGetEnumAttributeValue(alignment), WIDEST_WORD) : 1;
}

static LLVMValueRef read_word(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef offset, unsigned width) {
    LLVMTypeRef word = ir_int(8 * width);
    LLVMValueRef from = LLVMGetOperand(call, FROM);
    if (!LLVMIsAMemSetInst(call)) return ir_load(builder, word, ir_advance(builder, from, offset), width);
    return LLVMBuildMul(builder, LLVMBuildZExt(builder, from, word, ""), ir_constant(word, 0x0101010101010101), "");
}

// All words are read before any is written, so the ranges may overlap.
static void unroll(LLVMValueRef call, int64_t count, unsigned width) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef words[MOST_UNROLLED_WORDS];
    for (int64_t k = 0; k < count; k++) words[k] = read_word(builder, call, ir_i64(k * width), width);
    for (int64_t k = 0; k < count; k++)
        ir_store(builder, words[k], ir_offset(builder, LLVMGetOperand(call, TO), k * width), width);
}

static void build_loop(LLVMValueRef call, unsigned width) {
    LLVMValueRef to = LLVMGetOperand(call, TO);
    LLVMBasicBlockRef before = ir_split_before(call), after = LLVMGetInstructionParent(call);
    LLVMBasicBlockRef start = ir_new_block(ir_function_of(call), "copy");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(before);
    LLVMValueRef bytes = LLVMBuildZExt(builder, LLVMGetOperand(call, BYTES), ir_int(64), "");
    LLVMValueRef count = LLVMBuildUDiv(builder, bytes, ir_i64(width), "");
    LLVMValueRef is_backward =
        LLVMIsAMemMoveInst(call) ? LLVMBuildICmp(builder, LLVMIntUGT, to, LLVMGetOperand(call, FROM), "") : NULL;
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, count, ""), after, start);
    LLVMPositionBuilderAtEnd(builder, start);
    struct ir_counted_loop loop = ir_begin_loop(builder, count);
    LLVMValueRef index = loop.index;
    if (is_backward)
        index = LLVMBuildSelect(builder, is_backward,
                                LLVMBuildAdd(builder, count, LLVMBuildNot(builder, index, ""), ""), index, "");
    LLVMValueRef offset = LLVMBuildMul(builder, index, ir_i64(width), "");
    ir_store(builder, read_word(builder, call, offset, width), ir_advance(builder, to, offset), width);
    ir_end_loop(builder, loop);
    LLVMBuildBr(builder, after);
}

static void expand(LLVMValueRef call) {
    int64_t bytes = 1;
    bool is_constant = ir_is_integer(LLVMGetOperand(call, BYTES), &bytes);
    unsigned width = MIN(alignment_of(call, TO), LLVMIsAMemSetInst(call) ? WIDEST_WORD : alignment_of(call, FROM));
    while (bytes % width) width /= 2;
    if (is_constant && (uint64_t)bytes / width <= MOST_UNROLLED_WORDS) unroll(call, bytes / width, width);
    else build_loop(call, width);
    LLVMInstructionEraseFromParent(call);
}

void expand_copies(LLVMValueRef function) {
    g_autoptr(GPtrArray) calls = list_new();
    ir_foreach_in_function(instruction, function)
        if (LLVMIsAMemIntrinsic(instruction)) list_add(calls, instruction);
    each(LLVMValueRef, call, calls) expand(call);
}
