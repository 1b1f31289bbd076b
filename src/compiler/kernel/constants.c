#include "kernel/constants.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/markers.h"

// A copy of the host function passes each value in question to a call, and LLVM propagates constants into those calls.
#define PROBE "hd.probe"

struct question {
    struct kernel *kernel;
    LLVMValueRef variable; // or NULL, and then
    struct known *geometry;
};

static void ask(LLVMBuilderRef builder, GPtrArray *questions, struct question question, LLVMValueRef value) {
    LLVMModuleRef module = ir_current_module(builder);
    LLVMValueRef probe = LLVMGetNamedFunction(module, PROBE);
    if (!probe) probe = LLVMAddFunction(module, PROBE, LLVMFunctionType(ir_void(), NULL, 0, true));
    ir_call(builder, probe, IR_VALUES(ir_i64(questions->len), value));
    list_add(questions, g_memdup2(&question, sizeof question));
}

static void ask_geometry(LLVMBuilderRef builder, GPtrArray *questions, struct known *answer, LLVMValueRef record,
                         size_t offset) {
    LLVMValueRef value = ir_load(builder, ir_int(64), ir_offset(builder, record, (int64_t)offset), 8);
    ask(builder, questions, (struct question){.geometry = answer}, value);
}

static bool is_only_loaded(LLVMValueRef parameter, LLVMTypeRef type) {
    ir_foreach_user(user, parameter)
        if (!ir_is(user, LLVMLoad) || LLVMTypeOf(user) != type || LLVMGetVolatile(user)) return false;
    return true;
}

static void ask_variables(GPtrArray *questions, struct kernel *kernel, LLVMValueRef call, GHashTable *copies,
                          LLVMModuleRef device) {
    LLVMValueRef copy = map_get(copies, call), body = LLVMGetNamedFunction(device, ir_callee_name(call));
    g_auto(LLVMBuilderRef) builder = ir_builder_before(copy);
    for (unsigned k = 0; k < LLVMGetNumArgOperands(call); k++) {
        LLVMValueRef argument = LLVMGetOperand(copy, k);
        struct question question = {kernel, LLVMGetOperand(call, k), NULL};
        if (ir_has_kind(argument, LLVMIntegerTypeKind)) ask(builder, questions, question, argument);
        else if (LLVMIsAAllocaInst(argument) && is_only_loaded(LLVMGetParam(body, k), LLVMGetAllocatedType(argument)))
            ask(builder, questions, question, ir_load_local(builder, argument));
    }
    // A kernel changes none of the host's variables, except through a clause, whose marker stays.
    LLVMInstructionEraseFromParent(copy);
}

static void ask_about_geometry(GPtrArray *questions, struct kernel *kernel, LLVMValueRef enter, unsigned loop) {
    LLVMValueRef record = LLVMGetOperand(enter, 0);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(enter);
    if (kernel->kind == HD_KERNEL_FOR) {
        ask_geometry(builder, questions, &kernel->lower[loop], record, offsetof(struct hd_range, lower));
        ask_geometry(builder, questions, &kernel->upper[loop], record, offsetof(struct hd_range, upper));
        ask_geometry(builder, questions, &kernel->step[loop], record, offsetof(struct hd_range, step));
    } else {
        for (size_t axis = 0; axis < 3; axis++)
            ask_geometry(builder, questions, &kernel->block[axis], record, offsetof(struct hd_grid, block) + 8 * axis);
    }
    LLVMSetOperand(enter, 0, ir_null());
}

static void ask_about(GPtrArray *questions, struct kernel *kernel, GHashTable *copies, LLVMModuleRef device) {
    ask_variables(questions, kernel, kernel->statement->call, copies, device);
    each(struct clause *, clause, kernel->statement->clauses)
        if (clause->combiner) ask_variables(questions, kernel, clause->combiner->call, copies, device);
    if (kernel->kind == HD_KERNEL_EVAL) return;
    unsigned axis = 0;
    for (const struct statement *level = kernel->statement; level; level = level->merged)
        ask_about_geometry(questions, kernel, map_get(copies, level->enter), axis++);
}

// Each array type has extents of its own. Where they are equal, two arrays can share the arithmetic of an index.
static void find_twin(const struct question *question, LLVMValueRef value, GHashTable *askers) {
    const struct question *earlier = map_get(askers, value);
    if (earlier && earlier->kernel == question->kernel)
        map_put(question->kernel->twins, question->variable, earlier->variable);
    else map_put(askers, value, (void *)question);
}

static void take_answer(const struct question *question, LLVMValueRef value, GHashTable *askers) {
    if (question->geometry) question->geometry->is_known = ir_is_integer(value, &question->geometry->value);
    else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsAFunction(value))
        map_put(question->kernel->constants, question->variable, value);
    else if (ir_has_kind(question->variable, LLVMIntegerTypeKind) && !LLVMIsUndef(value))
        find_twin(question, value, askers);
}

// After longjmp a variable may hold any value that it was ever given, and the address of a label does not lead into a
// copy.
static bool has_hidden_jumps(LLVMValueRef function) {
    ir_foreach_in_function(instruction, function) {
        LLVMValueRef callee = ir_callee(instruction);
        if (ir_is(instruction, LLVMIndirectBr) ||
            (callee &&
             LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, ir_attribute_kind("returns_twice"))))
            return true;
    }
    return false;
}

void find_constants(LLVMValueRef function, GPtrArray *kernels, LLVMModuleRef device) {
    if (has_hidden_jumps(function)) return;
    g_autoptr(GHashTable) copies = map_new();
    g_autoptr(GPtrArray) questions = g_ptr_array_new_with_free_func(g_free);
    LLVMValueRef copy = ir_copy_function(function, copies);
    each(struct kernel *, kernel, kernels) ask_about(questions, kernel, copies, device);
    ir_run_function_passes(copy, "sroa,sccp,early-cse", NULL);
    g_autoptr(GHashTable) askers = map_new();
    ir_foreach_in_function(instruction, copy)
        if (ir_calls(instruction, PROBE))
            take_answer(questions->pdata[LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0))],
                        LLVMGetOperand(instruction, 1), askers);
    LLVMDeleteFunction(copy);
}
