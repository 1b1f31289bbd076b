#include "targets/opencl/divisions.h"

#include "ir/build.h"
#include "ir/edit.h"

#define BUILD(operation, ...) LLVMBuild##operation(builder, __VA_ARGS__, "")

// `sign` is 0 or all ones.
static LLVMValueRef negate_if(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef sign) {
    return BUILD(Sub, BUILD(Xor, value, sign), sign);
}

// The dividend's bits move into the remainder one by one, and those of the quotient take their place.
static void expand(LLVMValueRef division) {
    LLVMTypeRef type = LLVMTypeOf(division);
    unsigned bits = LLVMGetIntTypeWidth(type);
    bool is_signed = ir_is(division, LLVMSDiv) || ir_is(division, LLVMSRem);
    LLVMValueRef zero = LLVMConstNull(type), one = ir_constant(type, 1), top = ir_constant(type, bits - 1);
    LLVMBasicBlockRef before = ir_split_before(division);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(before);
    LLVMValueRef signs[2], sizes[2];
    for (unsigned k = 0; k < 2; k++) {
        signs[k] = is_signed ? BUILD(AShr, LLVMGetOperand(division, k), top) : zero;
        sizes[k] = negate_if(builder, LLVMGetOperand(division, k), signs[k]);
    }

    struct ir_counted_loop loop = ir_begin_loop(builder, ir_i64(bits));
    LLVMValueRef moving = LLVMBuildPhi(builder, type, ""), rest = LLVMBuildPhi(builder, type, "");
    LLVMValueRef doubled = BUILD(Shl, rest, one);
    doubled = BUILD(Or, doubled, BUILD(LShr, moving, top));
    LLVMValueRef fits = BUILD(ICmp, LLVMIntUGE, doubled, sizes[1]), shifted = BUILD(Shl, moving, one);
    LLVMValueRef remainder = BUILD(Select, fits, BUILD(Sub, doubled, sizes[1]), doubled);
    LLVMValueRef quotient = BUILD(Or, shifted, BUILD(ZExt, fits, type));
    ir_add_incoming(moving, sizes[0], before);
    ir_add_incoming(moving, quotient, loop.body);
    ir_add_incoming(rest, zero, before);
    ir_add_incoming(rest, remainder, loop.body);
    ir_end_loop(builder, loop);

    bool wants_quotient = ir_is(division, LLVMSDiv) || ir_is(division, LLVMUDiv);
    LLVMValueRef result = wants_quotient ? negate_if(builder, quotient, BUILD(Xor, signs[0], signs[1]))
                                         : negate_if(builder, remainder, signs[0]);
    LLVMBuildBr(builder, LLVMGetInstructionParent(division));
    ir_replace(division, result);
}

void expand_wide_divisions(LLVMValueRef function) {
    g_autoptr(GPtrArray) divisions = list_new();
    ir_foreach_in_function(instruction, function)
        if (ir_is_division(instruction) && LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) > 64)
            list_add(divisions, instruction);
    each(LLVMValueRef, division, divisions) expand(division);
}
