#include "kernel/deferral.h"

#include "ir/edit.h"
#include "kernel/markers.h"
#include "kernel/symbols.h"
#include "kernel/variables.h"
#include "kernel/verify.h"

enum {
    LARGEST_COPIED = 16, // a small local is offered as a copy, so that the host's code need not keep it in memory
    LARGEST_CAPTURED_CONSTANT = 4096,
};

bool is_host_function(const char *name) {
    return word_in(
        " malloc calloc realloc aligned_alloc free fopen fopen64 fclose fread fwrite fflush fgets fputs fputc "
        "fprintf __fprintf_chk puts perror exit _Exit getenv system time clock setjmp _setjmp longjmp "
        "rand srand __errno_location ",
        name);
}

static bool may_be_in_other_file(LLVMValueRef function) {
    const char *name = ir_name(function);
    return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && !g_str_has_prefix(name, "hd_") &&
           !is_device_function(name) && !is_host_function(name);
}

bool call_needs_link(LLVMValueRef instruction) {
    return is_pointer_call(instruction) || (ir_callee(instruction) && may_be_in_other_file(ir_callee(instruction)));
}

static bool holds_pointer(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) return holds_pointer(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    for (unsigned k = 0; k < LLVMCountStructElementTypes(type); k++)
        if (holds_pointer(LLVMStructGetTypeAtIndex(type, k))) return true;
    return false;
}

static bool is_open_ended(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) return !LLVMGetArrayLength2(type);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) return false;
    unsigned count = LLVMCountStructElementTypes(type);
    return !count || is_open_ended(LLVMStructGetTypeAtIndex(type, count - 1));
}

// Any other variable is captured as it is declared. A constant of over 4 KiB is better off in the code.
static bool variable_needs_link(LLVMValueRef variable) {
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    if (is_open_ended(type) || LLVMGetLinkage(variable) == LLVMExternalWeakLinkage) return true;
    return LLVMIsGlobalConstant(variable) &&
           (holds_pointer(type) || ir_size_of(LLVMGetGlobalParent(variable), type) > LARGEST_CAPTURED_CONSTANT);
}

// Adds to `called` the functions that are called by name.
static GPtrArray *reach(LLVMModuleRef device, GPtrArray *names, GHashTable *called) {
    g_autoptr(GHashTable) seen = map_new();
    GPtrArray *reached = list_new();
    each(const char *, name, names) {
        ir_collect_globals(LLVMGetNamedFunction(device, name), seen, reached);
        set_add(called, LLVMGetNamedFunction(device, name));
    }
    g_autoptr(GPtrArray) functions = g_ptr_array_copy(reached, NULL, NULL);
    each(LLVMValueRef, function, functions)
        ir_foreach_in_function(instruction, function) {
            ir_foreach_operand(k, instruction) ir_collect_globals(LLVMGetOperand(instruction, k), seen, reached);
            if (ir_callee(instruction) && set_add(called, ir_callee(instruction)))
                list_add(functions, ir_callee(instruction));
        }
    each(LLVMValueRef, global, reached)
        if (is_defined_constant(global)) ir_collect_globals(LLVMGetInitializer(global), seen, reached);
    return reached;
}

bool any_needs_link(LLVMModuleRef device, GPtrArray *names) {
    g_autoptr(GHashTable) called = map_new();
    g_autoptr(GPtrArray) reached = reach(device, names, called);
    each(LLVMValueRef, global, reached) {
        if (LLVMIsAGlobalVariable(global) ? LLVMIsDeclaration(global) && variable_needs_link(global)
                                          : set_has(called, global) && may_be_in_other_file(global))
            return true;
    }
    return false;
}

GPtrArray *reached_declarations(LLVMModuleRef device, GPtrArray *names) {
    g_autoptr(GHashTable) called = map_new();
    GPtrArray *reached = reach(device, names, called);
    for (unsigned k = reached->len; k--;) {
        LLVMValueRef global = reached->pdata[k];
        if (LLVMIsAFunction(global) ? !may_be_in_other_file(global) : !LLVMIsDeclaration(global))
            g_ptr_array_remove_index(reached, k);
    }
    return reached;
}

static void add_arguments(GPtrArray *values, LLVMValueRef call) {
    for (unsigned k = 0; k < LLVMGetNumArgOperands(call); k++) list_add(values, LLVMGetOperand(call, k));
}

GPtrArray *offered_locals(const struct kernel *kernel, uint64_t *record_bytes) {
    g_autoptr(GPtrArray) values = list_new();
    g_autoptr(GHashTable) seen = map_new();
    add_arguments(values, kernel->statement->call);
    each(struct clause *, clause, kernel->statement->clauses) {
        list_add(values, LLVMGetOperand(clause->marker, CLAUSE_COUNT));
        if (!clause->combiner) continue;
        add_arguments(values, clause->combiner->call);
        list_add(values, LLVMGetOperand(clause->combiner->enter, COMBINE_OTHER));
    }
    GPtrArray *locals = g_ptr_array_new_with_free_func(g_free);
    *record_bytes = sizeof(uint64_t);
    each(LLVMValueRef, value, values) {
        if (LLVMIsAConstant(value) || !set_add(seen, value)) continue;
        struct offered_local local = {.host = value, .offset = *record_bytes};
        local.is_variable = is_variable_address(value, &local.bytes);
        if (!local.is_variable) local.bytes = ir_size_of(ir_module_of(kernel->statement->enter), LLVMTypeOf(value));
        local.is_by_address = local.is_variable && local.bytes > LARGEST_COPIED;
        *record_bytes += local.is_by_address ? sizeof(void *) : round_up(local.bytes, sizeof(uint64_t));
        list_add(locals, g_memdup2(&local, sizeof local));
    }
    return locals;
}
