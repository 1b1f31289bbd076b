#include "kernel/failures.h"

#include "abi/descriptor.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/markers.h"
#include "kernel/primitives.h"

// Like the headers' own check, this takes a text, a file and a line.
#define ASSERT_FAIL "__assert_fail"

bool is_failure_function(const char *name) {
    return g_str_equal(name, ASSERT_FAIL) || g_str_equal(name, MARKER_INVALID) || g_str_equal(name, "abort") ||
           g_str_equal(name, "llvm.trap");
}

void build_failure(LLVMBuilderRef builder, LLVMValueRef failed, const char *text, struct place place) {
    LLVMModuleRef module = ir_current_module(builder);
    LLVMValueRef file = place.file ? ir_string(module, place.file) : ir_null();
    ir_call_named(builder, PRIMITIVE_FAIL_IF, ir_void(),
                  IR_VALUES(failed, ir_i32(HD_FAILURE_MESSAGE), ir_string(module, text), file, ir_i32(place.line)));
}

static void build_fail_if(LLVMBuilderRef builder, LLVMValueRef failed, LLVMValueRef call) {
    if (LLVMGetNumArgOperands(call) < 3) {
        build_failure(builder, failed,
                      ir_calls(call, "abort") ? "the kernel called abort" : "the kernel reached a trap",
                      ir_place(call));
        return;
    }
    LLVMValueRef kind = ir_i32(ir_calls(call, ASSERT_FAIL) ? HD_FAILURE_ASSERT : HD_FAILURE_MESSAGE);
    ir_call_named(builder, PRIMITIVE_FAIL_IF, ir_void(),
                  IR_VALUES(failed, kind, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)));
}

static bool has_constant_arguments(LLVMValueRef call) {
    ir_foreach_operand(k, call)
        if (!LLVMIsAConstant(LLVMGetOperand(call, k))) return false;
    return true;
}

static void hoist_into_branches(LLVMValueRef call) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
    g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
    each(LLVMBasicBlockRef, from, predecessors) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
        if (!ir_is(branch, LLVMBr) || !LLVMIsConditional(branch)) continue;
        bool fails_if_true = LLVMGetSuccessor(branch, 0) == block;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(branch);
        LLVMValueRef condition = LLVMGetCondition(branch);
        build_fail_if(builder, fails_if_true ? condition : LLVMBuildNot(builder, condition, ""), call);
        ir_jump_instead(branch, LLVMGetSuccessor(branch, fails_if_true));
    }
}

static void lower(LLVMValueRef call) {
    if (LLVMGetFirstInstruction(LLVMGetInstructionParent(call)) == call && has_constant_arguments(call))
        hoist_into_branches(call);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    build_fail_if(builder, ir_bool(true), call);
    LLVMValueRef terminator = ir_terminator_beside(call);
    LLVMInstructionEraseFromParent(call);
    if (!ir_is(terminator, LLVMUnreachable)) return;
    LLVMPositionBuilderBefore(builder, terminator);
    LLVMBuildRetVoid(builder);
    LLVMInstructionEraseFromParent(terminator);
}

void lower_failures(LLVMValueRef function) {
    g_autoptr(GPtrArray) calls = list_new();
    ir_foreach_in_function(instruction, function)
        if (is_failure_function(ir_callee_name(instruction))) list_add(calls, instruction);
    each(LLVMValueRef, call, calls) lower(call);
    if (calls->len) ir_prune(function);
}
