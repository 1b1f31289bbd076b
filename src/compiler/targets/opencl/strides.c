#include "targets/opencl/strides.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "targets/gpu/origins.h"

// How a number may go from one work-item to the next, as far as a driver could take it for linear.
enum course { NOT_LINEAR, STEADY, WRAPPING };

static enum course course_of(GHashTable *courses, LLVMValueRef value) {
    return LLVMIsAArgument(value) && LLVMTypeOf(value) != ir_int(1)
               ? WRAPPING
               : (enum course)GPOINTER_TO_UINT(map_get(courses, value));
}

static bool is_sum_of_bits(LLVMValueRef value) { return ir_is(value, LLVMOr) && LLVMGetIsDisjoint(value); }

static bool is_id(LLVMValueRef value) { return strstr(ir_callee_name(value), "InvocationId"); }

static bool may_wrap(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMTrunc) {
        LLVMValueRef wide = LLVMGetOperand(instruction, 0);
        if (LLVMTypeOf(instruction) == ir_int(32) && (is_id(wide) || is_sum_of_bits(wide))) return false;
    } else if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl) {
        return false;
    }
    return !LLVMGetNSW(instruction);
}

// A driver may yet unroll a loop, inline a call or keep a variable in a register, and so find more sums.
static enum course derive_course(GHashTable *courses, LLVMValueRef instruction) {
    if (is_id(instruction)) return STEADY;
    if (ir_is(instruction, LLVMLoad)) {
        g_autoptr(GPtrArray) origins = pointer_origins(LLVMGetOperand(instruction, 0));
        return origins->len && ir_is(origins->pdata[0], LLVMAlloca) ? WRAPPING : NOT_LINEAR;
    }
    if (ir_is(instruction, LLVMCall))
        return g_str_has_prefix(ir_callee_name(instruction), "__spirv_") ? NOT_LINEAR : WRAPPING;
    enum course course = NOT_LINEAR;
    ir_foreach_operand(k, instruction) {
        enum course operand = course_of(courses, LLVMGetOperand(instruction, k));
        if (operand > course) course = operand;
    }
    return course && may_wrap(instruction) ? WRAPPING : course;
}

static void hide_operand(LLVMValueRef instruction, unsigned k) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    LLVMValueRef value = LLVMGetOperand(instruction, k);
    LLVMValueRef zero = ir_call_named(builder, "__spirv_BuiltInGlobalOffset", ir_int(64), IR_VALUES(ir_i32(0)));
    LLVMSetOperand(instruction, k,
                   LLVMBuildXor(builder, value, LLVMBuildTrunc(builder, zero, LLVMTypeOf(value), ""), ""));
}

static bool extends_sign(LLVMValueRef instruction) {
    return ir_is(instruction, LLVMSExt) || (ir_is(instruction, LLVMZExt) && LLVMGetNNeg(instruction)) ||
           (ir_is(instruction, LLVMAShr) && ir_is(LLVMGetOperand(instruction, 0), LLVMShl));
}

static void hide_in(GHashTable *courses, LLVMValueRef instruction) {
    if (ir_is(instruction, LLVMShl)) {
        if (course_of(courses, LLVMGetOperand(instruction, 1))) hide_operand(instruction, 1);
    } else if (ir_is(instruction, LLVMSIToFP) || ir_is(instruction, LLVMUIToFP)) {
        if (course_of(courses, LLVMGetOperand(instruction, 0))) hide_operand(instruction, 0);
    } else if (extends_sign(instruction) && course_of(courses, LLVMGetOperand(instruction, 0)) == WRAPPING) {
        hide_operand(instruction, 0);
    }
}

void hide_false_strides(LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    g_autoptr(GHashTable) courses = map_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(instruction, block->block) {
            if (ir_has_kind(instruction, LLVMIntegerTypeKind) && LLVMTypeOf(instruction) != ir_int(1))
                map_put(courses, instruction, GUINT_TO_POINTER(derive_course(courses, instruction)));
            hide_in(courses, instruction);
        }
}
