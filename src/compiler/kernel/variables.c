#include "kernel/variables.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/callees.h"
#include "kernel/openmp.h"
#include "kernel/symbols.h"
#include "kernel/verify.h"
#include "kernel/writes.h"

static LLVMAttributeRef argument_attribute(LLVMValueRef argument, const char *name) {
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != argument) index++;
    return LLVMGetEnumAttributeAtIndex(function, index + 1, ir_attribute_kind(name));
}

// In an OpenMP region, the address of a shared variable is a parameter, stored in a slot and loaded once.
static LLVMValueRef openmp_parameter(LLVMValueRef host) {
    if (!ir_is(host, LLVMLoad) || !strstr(ir_name(ir_function_of(host)), "omp_outlined")) return NULL;
    ir_foreach_user(user, LLVMGetOperand(host, 0))
        if (ir_is(user, LLVMStore) && LLVMIsAArgument(LLVMGetOperand(user, 0)) &&
            argument_attribute(LLVMGetOperand(user, 0), "dereferenceable"))
            return LLVMGetOperand(user, 0);
    return NULL;
}

bool is_variable_address(LLVMValueRef host, uint64_t *bytes) {
    LLVMValueRef shared = openmp_parameter(host);
    if (shared) {
        *bytes = LLVMGetEnumAttributeValue(argument_attribute(shared, "dereferenceable"));
    } else if (LLVMIsAAllocaInst(host)) {
        *bytes = ir_alloca_bytes(host);
    } else if (LLVMIsAGlobalVariable(host)) {
        *bytes = ir_size_of(LLVMGetGlobalParent(host), LLVMGlobalGetValueType(host));
    } else if (LLVMIsAArgument(host)) {
        LLVMAttributeRef in_memory = argument_attribute(host, "byval");
        if (!in_memory) in_memory = argument_attribute(host, "sret");
        if (!in_memory) return false;
        *bytes = ir_size_of(LLVMGetGlobalParent(LLVMGetParamParent(host)), LLVMGetTypeAttributeValue(in_memory));
    } else {
        return false;
    }
    return true;
}

static unsigned alignment_of(const struct variable *variable) {
    LLVMValueRef host = variable->host;
    if ((LLVMIsAAllocaInst(host) || LLVMIsAGlobalVariable(host)) && LLVMGetAlignment(host))
        return LLVMGetAlignment(host);
    LLVMValueRef argument = LLVMIsAArgument(host) ? host : openmp_parameter(host);
    LLVMAttributeRef stated = argument ? argument_attribute(argument, "align") : NULL;
    return stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : 8;
}

static struct declaration declaration_of(LLVMValueRef host, GHashTable *declarations) {
    if (LLVMIsAGlobalVariable(host)) return ir_global_declaration(host);
    if (LLVMIsAGlobalValue(host)) return (struct declaration){.name = source_name(ir_name(host))};
    const struct declaration *local = map_get(declarations, openmp_parameter(host) ? LLVMGetOperand(host, 0) : host);
    if (local) return *local;
    return (struct declaration){.name =
                                    ir_has_kind(host, LLVMIntegerTypeKind) ? "(an array's extent)" : "(a temporary)"};
}

struct variable *kernel_variable(struct kernel *kernel, LLVMValueRef host, GHashTable *declarations) {
    each(struct variable *, variable, kernel->variables)
        if (variable->host == host) return variable;
    struct declaration declaration = declaration_of(host, declarations);
    struct variable *variable = g_new0(struct variable, 1);
    *variable = (struct variable){
        .name = declaration.name, .place = declaration.place, .host = host, .is_restrict = declaration.is_restrict};
    variable->is_value = !is_variable_address(host, &variable->bytes);
    if (variable->is_value) variable->bytes = ir_size_of(ir_module_of(kernel->statement->enter), LLVMTypeOf(host));
    variable->alignment = alignment_of(variable);
    list_add(kernel->variables, variable);
    return variable;
}

LLVMValueRef build_stand_in(LLVMValueRef function) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(function);
    return ir_call_named(builder, VARIABLE_STAND_IN, ir_pointer(), NULL, 0);
}

LLVMValueRef variable_address(struct variable *variable, enum kernel_part part, LLVMValueRef function) {
    if (!variable->address[part]) variable->address[part] = build_stand_in(function);
    return variable->address[part];
}

static LLVMValueRef first_use(const struct variable *variable) {
    for (int part = 0; part < PART_COUNT; part++)
        if (variable->address[part])
            ir_foreach_user(user, variable->address[part]) return user;
    return NULL;
}

static const char *obstacle_to_capture(const struct variable *variable) {
    LLVMValueRef host = variable->host;
    while (host && openmp_parameter(host)) host = shared_origin(openmp_parameter(host));
    if (!host) return NULL;
    if (variable->alignment > HD_MAX_ALIGNMENT) return "is aligned to more than 256 bytes";
    if (LLVMIsAAllocaInst(host) && !LLVMIsAConstant(LLVMGetOperand(host, 0))) return "is a variable-length array";
    if (!LLVMIsAGlobalVariable(host) || !LLVMIsDeclaration(host)) return NULL;
    if (LLVMGetLinkage(host) == LLVMExternalWeakLinkage) return "is weak, and so may not exist";
    return variable->bytes ? NULL : "is declared without a size";
}

static bool blame_users(const struct kernel *kernel, const struct variable *variable, const char *obstacle) {
    bool is_blamed = false;
    for (int part = 0; part < PART_COUNT && LLVMIsAGlobalVariable(variable->host); part++) {
        g_autoptr(GHashTable) derived = map_new();
        g_autoptr(GPtrArray) pointers =
            variable->address[part] ? derived_pointers(variable->address[part], derived) : list_new();
        each(LLVMValueRef, pointer, pointers)
            ir_foreach_user(user, pointer)
                is_blamed |= blame_callee(kernel, LLVMInstructionGetDebugLoc(user),
                                          "a kernel cannot capture '%s', which %s", variable->name, obstacle);
    }
    return is_blamed;
}

// From the largest globals down. Gives whether the rest then fit.
static bool blame_for_size(const struct kernel *kernel, uint64_t total) {
    for (uint64_t least = UINT64_C(1) << 62; least && total > KERNEL_VARIABLE_LIMIT; least /= 2)
        each(struct variable *, variable, kernel->variables)
            if (variable->role == ROLE_CAPTURED && variable->bytes / least == 1 && total > KERNEL_VARIABLE_LIMIT &&
                blame_users(kernel, variable, "would take it over the limit of 64 KiB"))
                total -= variable->bytes;
    return total <= KERNEL_VARIABLE_LIMIT;
}

static void check_capture(const struct kernel *kernel, const struct variable *variable) {
    if (is_task_pointer(variable->host)) {
        error_at(place_in_kernel(kernel, ir_location(first_use(variable))),
                 "a kernel in an OpenMP task cannot use a variable that is declared outside the task");
        remedy("copy it to a variable inside the task, or move the kernel to a function that the task calls");
        return;
    }
    const char *obstacle = obstacle_to_capture(variable);
    if (!obstacle || blame_users(kernel, variable, obstacle)) return;
    error_at(place_in_kernel(kernel, ir_location(first_use(variable))), "a kernel cannot capture '%s', which %s",
             variable->name, obstacle);
    note_at(variable->place, "declared here");
    if (!variable->bytes && LLVMIsAGlobalVariable(variable->host))
        remedy("declare it with its size, or compile the file that defines it with hdcc");
    else remedy("allocate it with hd_new, and let the kernel use the pointer");
}

static void refuse_size(const struct kernel *kernel, const struct variable *largest, uint64_t total) {
    error_at(kernel->place,
             "this kernel captures %" G_GUINT64_FORMAT " bytes of variables, over the limit of 64 KiB; the largest is "
             "'%s', with %" G_GUINT64_FORMAT,
             total, largest->name, largest->bytes);
    note_at(largest->place, "declared here");
    remedy("allocate it with hd_new, or make it a const global, which may have any size");
}

static void assign_offsets(struct kernel *kernel) {
    const struct variable *largest = NULL;
    uint64_t total = 0;
    kernel->argument_alignment = 8;
    kernel->argument_bytes = kernel->sized_at_launch ? sizeof(uint64_t) : 0;
    each(struct variable *, variable, kernel->variables) {
        if (variable->role == ROLE_CAPTURED && !first_use(variable)) variable->role = ROLE_UNUSED;
        if (variable->role != ROLE_CAPTURED) continue;
        check_capture(kernel, variable);
        variable->offset = round_up(kernel->argument_bytes, variable->alignment);
        kernel->argument_bytes = variable->offset + variable->bytes;
        kernel->argument_alignment = MAX(kernel->argument_alignment, variable->alignment);
        total += variable->bytes;
        if (!largest || variable->bytes > largest->bytes) largest = variable;
    }
    if (largest && !blame_for_size(kernel, total)) refuse_size(kernel, largest, total);
}

void lay_out_variables(struct kernel *kernel, LLVMModuleRef device) {
    assign_offsets(kernel);
    each(struct variable *, variable, kernel->variables)
        for (int part = 0; part < PART_COUNT; part++) {
            LLVMValueRef address = variable->address[part];
            if (!address) continue;
            g_auto(LLVMBuilderRef) builder = ir_builder_before(address);
            LLVMValueRef record = LLVMGetParam(kernel_part(kernel, device, part), variable->role == ROLE_REDUCED);
            bool has_place = variable->role == ROLE_CAPTURED || variable->role == ROLE_REDUCED;
            ir_replace(address, has_place ? ir_advance(builder, record, ir_i64((int64_t)variable->offset))
                                          : LLVMGetPoison(ir_pointer()));
            variable->address[part] = NULL;
        }
}
