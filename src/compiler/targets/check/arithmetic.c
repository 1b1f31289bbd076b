#include "targets/check/arithmetic.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/primitives.h"

static void fail_if(const struct entry *entry, LLVMValueRef instruction, LLVMValueRef failed, const char *text) {
    struct place place = place_of_instruction(entry->tables, instruction);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    ir_call_named(builder, PRIMITIVE_FAIL_IF, ir_void(),
                  IR_VALUES(failed, ir_i32(HD_FAILURE_MESSAGE), text_constant(entry->tables, text),
                            text_constant(entry->tables, place.file), ir_i32(place.line)));
}

static void guard_division(const struct entry *entry, LLVMValueRef division) {
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    LLVMTypeRef type = LLVMTypeOf(divisor);
    int64_t known;
    if (!ir_has_kind(divisor, LLVMIntegerTypeKind) || (ir_is_integer(divisor, &known) && known && known != -1)) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(division);
    LLVMValueRef traps = LLVMBuildIsNull(builder, divisor, "");
    if (ir_is(division, LLVMSDiv) || ir_is(division, LLVMSRem)) {
        LLVMValueRef least =
            LLVMBuildShl(builder, ir_constant(type, 1), ir_constant(type, LLVMGetIntTypeWidth(type) - 1), "");
        LLVMValueRef overflows =
            LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, dividend, least, ""),
                         LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMConstAllOnes(type), ""), "");
        traps = LLVMBuildOr(builder, traps, overflows, "");
    }
    fail_if(entry, division, traps, "an integer division by zero, or one that overflows");
}

static void fuse(LLVMValueRef call) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    ir_replace(call,
               ir_call_intrinsic(builder, "llvm.fma", IR_TYPES(LLVMTypeOf(call)),
                                 IR_VALUES(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2))));
}

// Outlining gives a body one dead end, which has no place, for all ways to it.
static void guard_dead_end(const struct entry *entry, LLVMValueRef end) {
    g_autoptr(GPtrArray) ways = ir_predecessors(LLVMGetInstructionParent(end));
    if (!ir_location(end) && ways->len == 1)
        LLVMInstructionSetDebugLoc(end, ir_location(LLVMGetBasicBlockTerminator(ways->pdata[0])));
    fail_if(entry, end, ir_bool(true), "the kernel reached code that is marked as unreachable");
}

void settle_arithmetic(const struct entry *entry) {
    ir_foreach_in_function(instruction, entry->function) {
        if (ir_is_division(instruction)) guard_division(entry, instruction);
        else if (ir_is(instruction, LLVMUnreachable)) guard_dead_end(entry, instruction);
        else if (g_str_has_prefix(ir_callee_name(instruction), "llvm.fmuladd.")) fuse(instruction);
    }
}
