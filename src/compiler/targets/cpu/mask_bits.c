#include "targets/cpu/mask_bits.h"

#include "ir/edit.h"
#include "targets/cpu/liveness.h"
#include "targets/cpu/widener.h"

enum { WORD_BITS = 32 };

static LLVMValueRef compare_bits(LLVMBuilderRef builder, LLVMValueRef cast) {
    LLVMValueRef bits = LLVMGetOperand(cast, 0), halves[2], tested[WORD_BITS];
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(cast)), words = lanes > WORD_BITS ? 2 : 1, count = lanes / words;
    for (unsigned k = 0; k < count; k++) tested[k] = ir_i32((int64_t)1 << k);
    for (unsigned half = 0; half < words; half++) {
        LLVMValueRef word = half ? LLVMBuildLShr(builder, bits, ir_constant(LLVMTypeOf(bits), WORD_BITS), "") : bits;
        LLVMValueRef copies =
            build_splat(builder, LLVMBuildIntCast2(builder, word, ir_int(WORD_BITS), false, ""), count);
        LLVMValueRef wanted = LLVMConstVector(tested, count);
        halves[half] = LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildAnd(builder, copies, wanted, ""), wanted, "");
    }
    return build_concatenation(builder, halves, words);
}

void lower_mask_bits(LLVMValueRef function) {
    ir_foreach_in_function(cast, function) {
        if (!ir_is(cast, LLVMBitCast) || !ir_has_kind(cast, LLVMVectorTypeKind) || !comes_from_bits(cast) ||
            LLVMGetElementType(LLVMTypeOf(cast)) != ir_int(1))
            continue;
        unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(cast));
        if (lanes & (lanes - 1) || lanes > 2 * WORD_BITS) continue;
        replace_distant_uses(cast, compare_bits, cast);
        g_auto(LLVMBuilderRef) builder = ir_builder_before(cast);
        ir_replace(cast, compare_bits(builder, cast));
    }
}
