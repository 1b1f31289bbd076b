#include "targets/check/entry.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/primitives.h"
#include "kernel/verify.h"
#include "targets/check/stops.h"

// Between local variables, so that the end of one is not the start of the next.
enum { GAP_BYTES = 8 };

static void add_constant(const struct entry *entry, LLVMValueRef global) {
    struct declaration declared = ir_global_declaration(global);
    struct object object = {.storage = HD_CHECK_CONSTANT,
                            .bytes = ir_size_of(entry->tables->module, LLVMGlobalGetValueType(global)),
                            .constant = global,
                            .name = declared.place.file ? declared.name : NULL,
                            .place = declared.place};
    list_object(entry->tables, add_object(entry->tables, global, object));
}

static void find_constants(const struct entry *entry) {
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) globals = list_new();
    ir_foreach_in_function(instruction, entry->function)
        if (!calls_primitive_with(instruction, PRIMITIVE_MAY_NOT_RETURN))
            collect_addressed_globals(instruction, seen, globals);
    each(LLVMValueRef, global, globals) {
        if (!LLVMIsAGlobalVariable(global) || !LLVMGetInitializer(global)) continue;
        ir_collect_globals(LLVMGetInitializer(global), seen, globals);
        add_constant(entry, global);
        map_put(entry->objects, global, map_get(entry->tables->objects, global));
    }
}

// A variable's address is a getelementptr of its record, even at offset 0.
static bool find_variable(const struct entry *entry, LLVMValueRef address, GPtrArray *variables, enum role role,
                          enum hd_check_storage storage) {
    int64_t offset;
    if (!ir_constant_offset(entry->tables->module, address, &offset)) return false;
    each(struct variable *, variable, variables) {
        if (variable->role != role || variable->offset != (uint64_t)offset ||
            (!variable->bytes && !variable->is_pointed_to))
            continue;
        struct object object = {storage, variable->offset, variable->bytes, NULL, variable->name, variable->place, 0};
        map_put(entry->objects, address, add_object(entry->tables, variable, object));
        return true;
    }
    return false;
}

static void find_record_variable(const struct entry *entry, LLVMValueRef address) {
    const struct kernel *kernel = entry->tables->kernel;
    LLVMValueRef record = LLVMGetOperand(address, 0);
    if (record == entry->arguments) find_variable(entry, address, kernel->variables, ROLE_CAPTURED, HD_CHECK_CAPTURED);
    if (record == entry->partial) find_variable(entry, address, kernel->variables, ROLE_REDUCED, HD_CHECK_PARTIAL);
    if (!ir_calls(record, PRIMITIVE_SHARED_MEMORY) ||
        find_variable(entry, address, kernel->shared_variables, ROLE_SHARED, HD_CHECK_SHARED))
        return;
    struct object rest = {.storage = HD_CHECK_LAUNCH_SHARED, .start = kernel->shared_bytes};
    map_put(entry->objects, address, add_object(entry->tables, kernel, rest));
}

static void move_to_frame(const struct entry *entry, LLVMValueRef local, const struct declaration *declared) {
    struct object object = {.storage = HD_CHECK_LOCAL, .bytes = ir_alloca_bytes(local)};
    object.start = reserve_in_frame(entry->tables, object.bytes + GAP_BYTES, LLVMGetAlignment(local));
    if (declared) object.name = declared->name, object.place = declared->place;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(ir_terminator_beside(entry->frame));
    LLVMValueRef address = ir_advance(builder, entry->frame, ir_i64((int64_t)object.start));
    ir_replace(map_get(entry->copies, local), address);
    map_put(entry->copies, local, address);
    map_put(entry->objects, address, add_object(entry->tables, address, object));
}

static LLVMValueRef load_field(LLVMBuilderRef builder, size_t offset) {
    LLVMValueRef self = LLVMGetParam(ir_current_function(builder), 0);
    return ir_load(builder, ir_pointer(), ir_offset(builder, self, (int64_t)offset), 8);
}

static void copy_part(struct entry *entry) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(entry->function, "start"));
    entry->frame = load_field(builder, offsetof(struct hd_check_thread, frame));
    entry->arguments = load_field(builder, offsetof(struct hd_check_thread, arguments));
    entry->partial = load_field(builder, offsetof(struct hd_check_thread, partial));
    entry->operand = load_field(builder, offsetof(struct hd_check_thread, operand));
    LLVMValueRef parameters[] = {entry->arguments, entry->partial, entry->operand};
    for (unsigned k = 0; k < LLVMCountParams(entry->part); k++)
        map_put(entry->copies, LLVMGetParam(entry->part, k), parameters[MIN(k, 2)]);
    g_autoptr(GPtrArray) blocks = list_new();
    ir_foreach_block(block, entry->part) list_add(blocks, block);
    ir_copy_blocks(blocks, entry->function, entry->copies);
    LLVMBuildBr(builder, map_get(entry->copies, LLVMGetEntryBasicBlock(entry->part)));
}

struct entry *entry_new(struct tables *tables, enum kernel_part part) {
    static const char *const suffixes[PART_COUNT] = {[PART_THREAD] = "", ".combine", ".initialise"};
    const struct kernel *kernel = tables->kernel;
    g_autofree char *name =
        g_strdup_printf("%s.kernel.%u.check%s", kernel->function, kernel->place.line, suffixes[part]);
    struct entry *entry = g_new0(struct entry, 1);
    *entry = (struct entry){
        .tables = tables,
        .part = kernel_part(kernel, tables->module, part),
        .function = LLVMAddFunction(tables->module, name, LLVMFunctionType(ir_void(), IR_TYPES(ir_pointer()), false)),
        .copies = map_new(),
        .objects = map_new()};
    ir_foreach_in_function(call, entry->part)
        if (g_str_has_prefix(ir_callee_name(call), "llvm.lifetime.")) LLVMInstructionEraseFromParent(call);
    if (part == PART_THREAD) prepare_for_stops(tables, entry->part);
    copy_part(entry);
    g_autoptr(GHashTable) declarations = ir_declarations(entry->part);
    ir_foreach_in_function(instruction, entry->part) {
        if (ir_is(instruction, LLVMAlloca)) move_to_frame(entry, instruction, map_get(declarations, instruction));
        if (ir_is(instruction, LLVMGetElementPtr)) find_record_variable(entry, map_get(entry->copies, instruction));
    }
    find_constants(entry);
    return entry;
}

void entry_free(struct entry *entry) {
    g_hash_table_unref(entry->copies);
    g_hash_table_unref(entry->objects);
    g_free(entry);
}

struct object *object_at(const struct entry *entry, LLVMValueRef address) { return map_get(entry->objects, address); }

static bool escapes(LLVMValueRef address) {
    ir_foreach_user(user, address) {
        bool is_stored = ir_is(user, LLVMStore) && LLVMGetOperand(user, 0) == address;
        if (ir_is(user, LLVMGetElementPtr) ? escapes(user)
                                           : is_stored || (!ir_accessed_pointer(user) && !LLVMIsAMemIntrinsic(user)))
            return true;
    }
    return false;
}

void list_reachable_objects(const struct entry *entry) {
    ir_foreach_in_function(address, entry->function)
        if (object_at(entry, address) && escapes(address)) list_object(entry->tables, object_at(entry, address));
}
