#include "targets/gpu/long_copies.h"

#include "ir/build.h"
#include "ir/edit.h"

// The back end unrolls what is shorter.
enum { LONG_COPY = 128, WIDEST_WORD = 16 };
enum { TO, FROM, BYTES, IS_VOLATILE };

static unsigned alignment_of(LLVMValueRef call, unsigned operand) {
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, operand + 1, ir_attribute_kind("align"));
    return alignment ? (unsigned)MIN(LLVMGetEnumAttributeValue(alignment), WIDEST_WORD) : 1;
}

static LLVMValueRef repeat_byte(LLVMBuilderRef builder, LLVMValueRef byte, LLVMTypeRef word) {
    LLVMValueRef ones = LLVMBuildUDiv(builder, LLVMConstAllOnes(word), ir_constant(word, 0xff), "");
    return LLVMBuildMul(builder, LLVMBuildZExt(builder, byte, word, ""), ones, "");
}

// The call stays, for the bytes after the last whole word.
static void widen(LLVMValueRef call, int64_t bytes) {
    LLVMValueRef to = LLVMGetOperand(call, TO), from = LLVMGetOperand(call, FROM);
    bool is_copy = LLVMIsAMemCpyInst(call);
    unsigned width = is_copy ? MIN(alignment_of(call, TO), alignment_of(call, FROM)) : alignment_of(call, TO);
    if (width == 1) return;
    LLVMTypeRef word = ir_int(8 * width);
    int64_t rest = bytes % width;

    LLVMBasicBlockRef before = ir_split_before(call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMPositionBuilderAtEnd(builder, before);
    struct ir_counted_loop loop = ir_begin_loop(builder, ir_i64(bytes / width));
    LLVMValueRef offset = LLVMBuildMul(builder, loop.index, ir_i64(width), "");
    LLVMValueRef value =
        is_copy ? ir_load(builder, word, ir_advance(builder, from, offset), width) : repeat_byte(builder, from, word);
    ir_store(builder, value, ir_advance(builder, to, offset), width);
    ir_end_loop(builder, loop);

    LLVMSetOperand(call, TO, ir_offset(builder, to, bytes - rest));
    if (is_copy) LLVMSetOperand(call, FROM, ir_offset(builder, from, bytes - rest));
    LLVMSetOperand(call, BYTES, ir_constant(LLVMTypeOf(LLVMGetOperand(call, BYTES)), rest));
    for (unsigned k = TO; k <= FROM; k++) {
        LLVMRemoveCallSiteEnumAttribute(call, k + 1, ir_attribute_kind("dereferenceable"));
        LLVMRemoveCallSiteEnumAttribute(call, k + 1, ir_attribute_kind("align"));
    }
    LLVMBuildBr(builder, LLVMGetInstructionParent(call));
}

void widen_long_copies(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        ir_foreach_in_function(call, function) {
            int64_t bytes;
            if ((LLVMIsAMemCpyInst(call) || LLVMIsAMemSetInst(call)) && LLVMIsNull(LLVMGetOperand(call, IS_VOLATILE)) &&
                ir_is_integer(LLVMGetOperand(call, BYTES), &bytes) && bytes >= LONG_COPY)
                widen(call, bytes);
        }
}
