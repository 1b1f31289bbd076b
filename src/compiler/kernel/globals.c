#include "kernel/globals.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/callees.h"
#include "kernel/primitives.h"
#include "kernel/symbols.h"
#include "kernel/tables.h"
#include "kernel/variables.h"
#include "kernel/verify.h"

enum { USUAL_SHARED_BYTES = 48 * 1024 }; // what every NVIDIA GPU and the check device give a block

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
    struct declaration declared = ir_global_declaration(global);
    if (alignment > HD_MAX_ALIGNMENT) {
        error_at(declared.place, "'%s' is aligned to more than 256 bytes, which a kernel cannot have", declared.name);
        remedy("lower its alignment");
    }
    struct variable variable = {.name = declared.name,
                                .place = declared.place,
                                .role = ROLE_SHARED,
                                .bytes = ir_size_of(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global)),
                                .offset = round_up(kernel->shared_bytes, alignment)};
    list_add(kernel->shared_variables, g_memdup2(&variable, sizeof variable));
    kernel->shared_bytes = round_up(variable.offset + variable.bytes, 16);
    // Those of heddle.h are for collectives.
    if (g_str_has_prefix(ir_name(global), "hd_impl_"))
        kernel->collective_bytes =
            MIN(kernel->collective_bytes + round_up(variable.bytes, 16), HD_MAX_COLLECTIVE_BYTES);
    return ir_advance(builder, ir_call_named(builder, PRIMITIVE_SHARED_MEMORY, ir_pointer(), NULL, 0),
                      ir_i64((int64_t)variable.offset));
}

static uint64_t shared_bytes_of(LLVMValueRef global) {
    return is_shared_variable(global)
               ? round_up(ir_size_of(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global)), 16)
               : 0;
}

static int largest_shared_first(const void *a, const void *b) {
    uint64_t x = shared_bytes_of(*(const LLVMValueRef *)a), y = shared_bytes_of(*(const LLVMValueRef *)b);
    return (x < y) - (x > y);
}

// Gives whether the variable goes with them.
static bool blame_sharers(const struct kernel *kernel, LLVMValueRef thread, LLVMValueRef global) {
    g_autoptr(GPtrArray) locations = list_new();
    ir_foreach_in_function(instruction, thread) {
        g_autoptr(GHashTable) seen = map_new();
        g_autoptr(GPtrArray) named = list_new();
        collect_addressed_globals(instruction, seen, named);
        if (!list_has(named, global) || !LLVMInstructionGetDebugLoc(instruction)) continue;
        list_add(locations, LLVMInstructionGetDebugLoc(instruction));
        if (!is_in_callee(kernel, list_last(locations))) return false;
    }
    each(LLVMMetadataRef, location, locations)
        blame_callee(kernel, location, "with its hd_shared variable '%s', the kernel would have over 48 KiB of them",
                     ir_global_declaration(global).name);
    return locations->len;
}

// A function that only might be called must not make the launch fail.
static void limit_shared_variables(const struct kernel *kernel, LLVMValueRef thread) {
    g_autoptr(GPtrArray) globals = globals_of(thread);
    uint64_t total = 0;
    each(LLVMValueRef, global, globals) total += shared_bytes_of(global);
    g_ptr_array_sort(globals, largest_shared_first);
    each(LLVMValueRef, global, globals)
        if (total > USUAL_SHARED_BYTES && is_shared_variable(global) && blame_sharers(kernel, thread, global))
            total -= shared_bytes_of(global);
}

// The primitive gives the start of the block's memory, and the launch's own bytes come after the variables.
static void skip_shared_variables(LLVMValueRef call, uint64_t bytes) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    ir_replace(call, ir_advance(builder, ir_insert_copy(builder, call), ir_i64((int64_t)bytes)));
}

// A reduction's variable is already there, as a global of the module that the kernel is written in.
static struct variable *global_variable(struct kernel *kernel, LLVMValueRef global, LLVMModuleRef host) {
    each(struct reduction *, reduction, kernel->reductions)
        if (LLVMIsAGlobalVariable(reduction->variable->host) &&
            g_str_equal(ir_name(reduction->variable->host), ir_name(global)))
            return reduction->variable;
    return kernel_variable(kernel, host_symbol(host, global), NULL);
}

static LLVMValueRef load_captured(LLVMBuilderRef builder, struct variable *variable, enum kernel_part part) {
    return ir_load(builder, ir_pointer(), variable_address(variable, part, ir_current_function(builder)), 8);
}

// The targets read the texts of assert and printf where they stand.
static bool is_literal_text(LLVMValueRef global) {
    return LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr &&
           LLVMIsAConstantDataArray(LLVMGetInitializer(global));
}

static void capture_in_part(struct kernel *kernel, enum kernel_part part, LLVMValueRef function, LLVMModuleRef host,
                            GHashTable *table_offsets) {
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
            // A function pointer has the host's value, so that a kernel can store and compare it.
            map_put(replacements, global, load_captured(builder, global_variable(kernel, global, host), part));
        } else if (set_has(table_offsets, global) && !is_literal_text(global)) {
            int64_t offset = (int64_t)GPOINTER_TO_SIZE(map_get(table_offsets, global));
            map_put(replacements, global, ir_offset(builder, load_captured(builder, kernel->tables, part), offset));
        } else if (!is_defined_constant(global)) {
            map_put(replacements, global, variable_address(global_variable(kernel, global, host), part, function));
        }
    }
    ir_replace_globals(builder, replacements);
    LLVMInstructionEraseFromParent(start);
    each(LLVMValueRef, call, launch_memory) skip_shared_variables(call, kernel->shared_bytes);
}

void capture_globals(struct kernel *kernel, LLVMModuleRef host, LLVMModuleRef device) {
    g_autoptr(GPtrArray) globals = list_new();
    for (int part = 0; part < PART_COUNT && kernel->parts[part]; part++)
        g_ptr_array_extend_and_steal(globals, globals_of(kernel_part(kernel, device, part)));
    unsigned errors_before = error_count();
    each(LLVMValueRef, global, globals)
        if (!is_shared_variable(global)) refuse_stored_shared_address(kernel, global);
    if (error_count() > errors_before) return;
    limit_shared_variables(kernel, kernel_part(kernel, device, PART_THREAD));
    g_autoptr(GHashTable) table_offsets = build_tables(kernel, globals, host);
    for (int part = 0; part < PART_COUNT && kernel->parts[part]; part++)
        capture_in_part(kernel, part, kernel_part(kernel, device, part), host, table_offsets);
}
