#include "kernel/variables.h"

#include <string.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/primitives.h"
#include "kernel/verify.h"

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
    if (LLVMIsAGlobalValue(host)) return ir_global_declaration(host);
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
    *variable = (struct variable){.name = declaration.name, .place = declaration.place, .host = host};
    variable->is_value = !is_variable_address(host, &variable->bytes);
    if (variable->is_value) variable->bytes = ir_size_of(ir_module_of(kernel->statement->enter), LLVMTypeOf(host));
    variable->alignment = alignment_of(variable);
    list_add(kernel->variables, variable);
    return variable;
}

// A call that may do anything, so that no pass moves or deletes it.
static LLVMValueRef build_stand_in(LLVMValueRef function) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(function);
    return ir_call_named(builder, VARIABLE_STAND_IN, ir_pointer(), NULL, 0);
}

LLVMValueRef variable_address(struct variable *variable, enum kernel_part part, LLVMValueRef function) {
    if (!variable->address[part]) variable->address[part] = build_stand_in(function);
    return variable->address[part];
}

// The global, and all that its initial value leads to.
static GPtrArray *globals_behind(LLVMValueRef global) {
    g_autoptr(GHashTable) seen = map_new();
    GPtrArray *reached = list_new();
    ir_collect_globals(global, seen, reached);
    each(LLVMValueRef, part, reached)
        if (LLVMIsAGlobalVariable(part) && LLVMGetInitializer(part))
            ir_collect_globals(LLVMGetInitializer(part), seen, reached);
    return reached;
}

// A constant that points to a function or a variable holds host addresses, so it is captured like a variable.
static bool travels_with_code(LLVMValueRef global) {
    g_autoptr(GPtrArray) reached = globals_behind(global);
    each(LLVMValueRef, part, reached)
        if (!LLVMIsAGlobalVariable(part) || !LLVMIsGlobalConstant(part) || !LLVMGetInitializer(part)) return false;
    return true;
}

static void store_members(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef address) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsNull(value) || LLVMIsUndef(value)) {
        LLVMBuildMemSet(builder, address, ir_constant(ir_int(8), 0),
                        ir_i64((int64_t)ir_size_of(ir_current_module(builder), type)), 1);
    } else if (ir_has_kind(value, LLVMStructTypeKind) || ir_has_kind(value, LLVMArrayTypeKind)) {
        LLVMValueRef member;
        for (unsigned k = 0; (member = LLVMGetAggregateElement(value, k)); k++)
            store_members(builder, member,
                          LLVMBuildInBoundsGEP2(builder, type, address, IR_VALUES(ir_i32(0), ir_i32(k)), ""));
    } else {
        ir_store(builder, value, address, 1);
    }
}

void expand_initialisers(LLVMModuleRef device) {
    ir_foreach_global(global, device) {
        if (!g_str_has_prefix(ir_name(global), "__const.") || travels_with_code(global)) continue;
        g_autoptr(GPtrArray) users = ir_users(global);
        each(LLVMValueRef, copy, users) {
            if (!LLVMIsAMemCpyInst(copy)) continue;
            g_auto(LLVMBuilderRef) builder = ir_builder_before(copy);
            store_members(builder, LLVMGetInitializer(global), LLVMGetOperand(copy, 0));
            LLVMInstructionEraseFromParent(copy);
        }
    }
}

static void refuse_stored_shared_address(const struct kernel *kernel, LLVMValueRef global) {
    g_autoptr(GPtrArray) reached = globals_behind(global);
    each(LLVMValueRef, part, reached) {
        if (!is_shared_variable(part)) continue;
        struct declaration declared = ir_global_declaration(global);
        error_at(declared.place.file ? declared.place : kernel->place,
                 "'%s' is static, so it cannot hold the address of '%s', which differs from block to block",
                 declared.name, ir_global_declaration(part).name);
        remedy("declare it inside the kernel, without 'static'");
        return;
    }
}

static GPtrArray *globals_of(LLVMValueRef function) {
    GPtrArray *globals = list_new();
    g_autoptr(GHashTable) seen = map_new();
    ir_foreach_in_function(instruction, function) collect_addressed_globals(instruction, seen, globals);
    return globals;
}

static LLVMValueRef place_shared(struct kernel *kernel, LLVMValueRef global, LLVMBuilderRef builder) {
    unsigned alignment = MAX(LLVMGetAlignment(global), 16);
    if (alignment > HD_MAX_ALIGNMENT) {
        struct declaration declared = ir_global_declaration(global);
        error_at(declared.place, "'%s' is aligned to more than 256 bytes, which a kernel cannot have", declared.name);
        remedy("lower its alignment");
    }
    uint64_t offset = round_up(kernel->shared_bytes, alignment);
    kernel->shared_bytes =
        round_up(offset + ir_size_of(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global)), 16);
    return ir_offset(builder, ir_call_named(builder, PRIMITIVE_SHARED_MEMORY, ir_pointer(), NULL, 0), (int64_t)offset);
}

// The primitive gives the start of the block's memory, and the launch's own bytes come after the variables.
static void skip_shared_variables(LLVMValueRef call, uint64_t bytes) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    ir_replace(call, ir_offset(builder, ir_insert_copy(builder, call), (int64_t)bytes));
}

// A function pointer has the host's value, so that a kernel can store and compare it.
static LLVMValueRef function_address(struct kernel *kernel, enum kernel_part part, LLVMValueRef function,
                                     LLVMBuilderRef builder, LLVMModuleRef host) {
    LLVMValueRef on_host = LLVMGetNamedFunction(host, ir_name(function));
    if (!on_host) {
        error_at(kernel->place, "this kernel uses '%s' as a function pointer at run time, and host code never names it",
                 ir_name(function));
        remedy("take its address in a variable before the kernel");
        return NULL;
    }
    struct variable *variable = kernel_variable(kernel, on_host, NULL);
    return ir_load(builder, ir_pointer(), variable_address(variable, part, ir_current_function(builder)), 8);
}

static void capture_in_part(struct kernel *kernel, enum kernel_part part, LLVMValueRef function, LLVMModuleRef host) {
    g_autoptr(GPtrArray) launch_memory = list_new();
    ir_foreach_in_function(instruction, function)
        if (ir_calls(instruction, PRIMITIVE_SHARED_MEMORY)) list_add(launch_memory, instruction);
    g_autoptr(GPtrArray) globals = globals_of(function);
    g_autoptr(GHashTable) replacements = map_new();
    LLVMValueRef start = build_stand_in(function);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(start);
    each(LLVMValueRef, global, globals) {
        if (is_shared_variable(global)) {
            map_put(replacements, global, place_shared(kernel, global, builder));
        } else if (!LLVMIsAGlobalVariable(global)) {
            LLVMValueRef address = function_address(kernel, part, global, builder, host);
            if (address) map_put(replacements, global, address);
        } else if (!travels_with_code(global)) {
            refuse_stored_shared_address(kernel, global);
            struct variable *variable = kernel_variable(kernel, LLVMGetNamedGlobal(host, ir_name(global)), NULL);
            map_put(replacements, global, variable_address(variable, part, function));
        }
    }
    ir_replace_globals(builder, replacements);
    LLVMInstructionEraseFromParent(start);
    each(LLVMValueRef, call, launch_memory) skip_shared_variables(call, kernel->shared_bytes);
}

void capture_globals(struct kernel *kernel, LLVMModuleRef host, LLVMModuleRef device) {
    for (int part = 0; part < PART_COUNT; part++)
        if (kernel->parts[part]) capture_in_part(kernel, part, kernel_part(kernel, device, part), host);
}

static LLVMValueRef first_use(const struct variable *variable) {
    for (int part = 0; part < PART_COUNT; part++)
        if (variable->address[part])
            ir_foreach_user(user, variable->address[part]) return user;
    return NULL;
}

static const char *obstacle_to_capture(const struct variable *variable) {
    LLVMValueRef host = variable->host;
    if (variable->alignment > HD_MAX_ALIGNMENT) return "is aligned to more than 256 bytes";
    if (LLVMIsAAllocaInst(host) && !LLVMIsAConstant(LLVMGetOperand(host, 0))) return "is a variable-length array";
    if (!LLVMIsAGlobalVariable(host) || !LLVMIsDeclaration(host)) return NULL;
    if (LLVMGetLinkage(host) == LLVMExternalWeakLinkage) return "is weak, and so may not exist";
    return variable->bytes ? NULL : "is declared without a size";
}

static void check_capture(const struct kernel *kernel, const struct variable *variable) {
    const char *obstacle = obstacle_to_capture(variable);
    if (!obstacle) return;
    error_at(place_in_kernel(kernel, ir_location(first_use(variable))), "a kernel cannot capture '%s', which %s",
             variable->name, obstacle);
    note_at(variable->place, "declared here");
    remedy("allocate it with hd_new, and let the kernel use the pointer");
}

static void refuse_size(const struct kernel *kernel, const struct variable *largest, uint64_t total) {
    error_at(kernel->place,
             "this kernel captures %" G_GUINT64_FORMAT " bytes of variables, over the limit of 64 KiB; the largest is "
             "'%s', with %" G_GUINT64_FORMAT,
             total, largest->name, largest->bytes);
    note_at(largest->place, "declared here");
    remedy("allocate it with hd_new, or make it a const global of this file, which may have any size if it points only "
           "to constants");
}

static void assign_offsets(struct kernel *kernel) {
    const struct variable *largest = NULL;
    uint64_t total = 0;
    kernel->argument_alignment = 8;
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
    if (total > KERNEL_VARIABLE_LIMIT) refuse_size(kernel, largest, total);
}

void lay_out_variables(struct kernel *kernel, LLVMModuleRef device) {
    assign_offsets(kernel);
    each(struct variable *, variable, kernel->variables)
        for (int part = 0; part < PART_COUNT; part++) {
            LLVMValueRef address = variable->address[part];
            if (!address) continue;
            g_auto(LLVMBuilderRef) builder = ir_builder_before(address);
            LLVMValueRef record = LLVMGetParam(kernel_part(kernel, device, part), variable->role == ROLE_REDUCED);
            ir_replace(address, ir_offset(builder, record, (int64_t)variable->offset));
            variable->address[part] = NULL;
        }
}
