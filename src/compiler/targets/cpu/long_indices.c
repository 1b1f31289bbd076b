#include "targets/cpu/long_indices.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/cpu/shape_rules.h"

enum { DEEPEST_SUM = 5 };

static bool cannot_wrap(LLVMValueRef value) {
    if (ir_is(value, LLVMOr)) return LLVMGetIsDisjoint(value);
    bool scales = (ir_is(value, LLVMMul) || ir_is(value, LLVMShl)) && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    return (scales || ir_is(value, LLVMAdd) || ir_is(value, LLVMSub)) && LLVMGetNSW(value);
}

static bool extends_exactly(const Shapes *shapes, LLVMValueRef value) {
    struct shape shape = shape_of(shapes, value);
    return shape_is_exact(shape) && (!shape.stride || shape_is_packed(shapes, shape, value));
}

static bool has_exact_terms(const Shapes *shapes, LLVMValueRef value, unsigned depth) {
    return extends_exactly(shapes, value) ||
           (depth && cannot_wrap(value) && has_exact_terms(shapes, LLVMGetOperand(value, 0), depth - 1) &&
            has_exact_terms(shapes, LLVMGetOperand(value, 1), depth - 1));
}

static LLVMValueRef extend_terms(LLVMBuilderRef builder, const Shapes *shapes, LLVMValueRef value) {
    if (extends_exactly(shapes, value)) return LLVMBuildSExt(builder, value, ir_int(64), "");
    LLVMValueRef first = extend_terms(builder, shapes, LLVMGetOperand(value, 0));
    LLVMValueRef second = extend_terms(builder, shapes, LLVMGetOperand(value, 1));
    return LLVMBuildBinOp(builder, ir_is(value, LLVMOr) ? LLVMAdd : LLVMGetInstructionOpcode(value), first, second, "");
}

void extend_terms_of_indices(LLVMValueRef function, struct lanes lanes) {
    g_autoptr(GPtrArray) extensions = list_new(), sums = list_new();
    ir_foreach_in_function(instruction, function) {
        bool is_signed = ir_is(instruction, LLVMSExt) || (ir_is(instruction, LLVMZExt) && LLVMGetNNeg(instruction));
        if (is_signed && LLVMTypeOf(instruction) == ir_int(64) && cannot_wrap(LLVMGetOperand(instruction, 0)))
            list_add(extensions, instruction);
    }
    if (!extensions->len || lanes.width == 1) return;
    g_autoptr(Shapes) shapes = shapes_new(function, lanes);
    each(LLVMValueRef, extension, extensions) {
        LLVMValueRef sum = LLVMGetOperand(extension, 0);
        g_auto(LLVMBuilderRef) builder = ir_builder_before(extension);
        bool gains = !extends_exactly(shapes, sum) && has_exact_terms(shapes, sum, DEEPEST_SUM);
        list_add(sums, gains ? extend_terms(builder, shapes, sum) : NULL);
    }
    each(LLVMValueRef, sum, sums)
        if (sum) ir_replace(extensions->pdata[sum_at], sum);
}
