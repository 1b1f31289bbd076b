#include "kernel/write_remedies.h"

#include <heddle/impl/types.h>

#include "kernel/partials.h"
#include "kernel/reductions.h"
#include "kernel/writes.h"

// NULL if the host has only a pointer to it.
static LLVMTypeRef type_of(const struct variable *variable) {
    if (LLVMIsAAllocaInst(variable->host)) return variable->bytes ? LLVMGetAllocatedType(variable->host) : NULL;
    return LLVMIsAGlobalVariable(variable->host) ? LLVMGlobalGetValueType(variable->host) : NULL;
}

// Clang makes a complex number a struct that has no name.
static bool holds_structs(LLVMTypeRef type) {
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind && !LLVMIsLiteralStruct(type);
}

static bool is_read(LLVMValueRef address) {
    g_autoptr(GHashTable) derived = map_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(address, derived);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer)
            if (ir_is(user, LLVMLoad)) return true;
    return false;
}

// The one operator whose hd_reduce would accept the function as it is, or NULL.
static const char *fitting_operator(struct variable *variable, LLVMValueRef address, int element_class) {
    const char *found = NULL;
    for (enum operation operation = OPERATION_ADD; operation < OPERATION_USER; operation++) {
        if (element_class == HD_IMPL_BOOL && operation != OPERATION_AND && operation != OPERATION_OR) continue;
        struct reduction reduction = {.variable = variable, .operation = operation, .element_class = element_class};
        if (!updates_only_by(&reduction, address)) continue;
        if (found) return NULL;
        found = operation_name(operation);
    }
    return found;
}

static char *word_remedy(const struct kernel *kernel, struct variable *variable, LLVMValueRef address) {
    const char *name = variable->name;
    LLVMTypeRef type = type_of(variable);
    bool is_array = !type || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    bool may_reduce = kernel->kind != HD_KERNEL_EVAL && type && variable->bytes <= KERNEL_VARIABLE_LIMIT;

    const char *sign = may_reduce ? fitting_operator(variable, address, HD_IMPL_OTHER) : NULL;
    if (sign && holds_structs(type))
        return g_strdup_printf("reduce a variable of its own with hd_reduce(%s, variable), or all of '%s' with "
                               "hd_reduce_with; or allocate it with hd_new",
                               sign, name);
    if (sign)
        return g_strdup_printf("write hd_reduce(%s, %s) before the kernel%s", sign, name,
                               is_array ? "; or, if no two iterations share an element, allocate it with hd_new" : "");
    if (is_array)
        return g_strdup_printf("a kernel sees a copy of '%s': allocate it with hd_new, or declare it inside the kernel",
                               name);

    bool may_be_flag = may_reduce && LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
    sign = may_be_flag ? fitting_operator(variable, address, HD_IMPL_BOOL) : NULL;
    if (sign)
        return g_strdup_printf("for a flag, write hd_reduce(%s, %s) before the kernel, and update it with %s=; for "
                               "another result, store through a pointer from hd_new",
                               sign, name, sign);
    if (may_reduce && is_read(address))
        return g_strdup("iterations run in any order: combine their values with hd_reduce or hd_reduce_with; for a "
                        "running total use a scan, and to append hd_copy_if; declare a temporary inside the kernel");
    return g_strdup("for a result, store through a pointer from hd_new, or take the value of an hd_eval; for a "
                    "temporary, declare it inside the kernel");
}

const char *remedy_for_writes(const struct kernel *kernel, struct variable *variable, LLVMValueRef address) {
    g_autofree char *text = word_remedy(kernel, variable, address);
    return g_intern_string(text);
}
