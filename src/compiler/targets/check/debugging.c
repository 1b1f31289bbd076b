#include "targets/check/debugging.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"

enum { DWARF_DEREF = 0x06, DWARF_PLUS_CONSTANT = 0x23, LLVM_FRAGMENT = 0x1000 };

struct describer {
    const struct entry *entry;
    LLVMDIBuilderRef debug;
    LLVMMetadataRef call;  // where the kernel is said to be inlined
    LLVMValueRef frame;    // a variable on the stack that holds the frame's address
    GHashTable *locations; // the entry's, by the part's
    GHashTable *slots;     // offsets in the frame, by a text that names a piece of a variable
};

// Where a piece of a variable is: at an offset in the frame, or where a pointer at that offset says.
struct home {
    uint64_t offset;
    bool is_indirect;
    unsigned long first_bit, bits; // 0 bits for all of it
};

static LLVMMetadataRef relocate(const struct describer *describer, LLVMMetadataRef location) {
    if (!location) return describer->call;
    if (!map_get(describer->locations, location))
        map_put(describer->locations, location,
                LLVMDIBuilderCreateDebugLocation(ir_context(), LLVMDILocationGetLine(location),
                                                 LLVMDILocationGetColumn(location), LLVMDILocationGetScope(location),
                                                 relocate(describer, LLVMDILocationGetInlinedAt(location))));
    return map_get(describer->locations, location);
}

static void declare(const struct describer *describer, LLVMMetadataRef variable, LLVMMetadataRef location,
                    struct home home) {
    uint64_t operations[7] = {DWARF_DEREF, DWARF_PLUS_CONSTANT, home.offset};
    size_t count = 3;
    if (home.is_indirect) operations[count++] = DWARF_DEREF;
    if (home.bits)
        operations[count++] = LLVM_FRAGMENT, operations[count++] = home.first_bit, operations[count++] = home.bits;
    LLVMDIBuilderInsertDeclareRecordBefore(describer->debug, describer->frame, variable,
                                           LLVMDIBuilderCreateExpression(describer->debug, operations, count), location,
                                           ir_terminator_beside(describer->frame));
}

// The C API shows an expression only as text. Gives false for any but the two kinds that SROA makes.
static bool read_fragment(LLVMMetadataRef expression, struct home *home) {
    static const char fragment[] = "!DIExpression(DW_OP_LLVM_fragment, ";
    char *text = LLVMPrintValueToString(LLVMMetadataAsValue(ir_context(), expression)), *rest;
    const char *piece = strstr(text, fragment);
    if (piece) home->first_bit = strtoul(piece + strlen(fragment), &rest, 10), home->bits = strtoul(rest + 1, NULL, 10);
    bool is_known = piece || strstr(text, "!DIExpression()");
    LLVMDisposeMessage(text);
    return is_known;
}

// Stores a value, or the address of one, in the slot of the variable. One that is in the frame already needs none.
static void keep_in_frame(const struct describer *describer, LLVMMetadataRef variable, LLVMMetadataRef location,
                          struct home home, LLVMValueRef value, LLVMValueRef point) {
    const struct entry *entry = describer->entry;
    const struct object *object = home.is_indirect ? object_at(entry, value) : NULL;
    bool is_in_frame = object && object->storage == HD_CHECK_LOCAL;
    char *key = g_strdup_printf("%p %p %lu %lu", (void *)variable, (void *)LLVMDILocationGetInlinedAt(location),
                                home.first_bit, home.bits);
    struct slot {
        struct home home;
        uint64_t bytes;
    } *slot = map_get(describer->slots, key);
    uint64_t bytes = ir_size_of(entry->tables->module, LLVMTypeOf(value));
    if (!slot) {
        slot = g_new(struct slot, 1);
        *slot = (struct slot){home, is_in_frame ? 0 : bytes};
        slot->home.offset = is_in_frame ? object->start : reserve_in_frame(entry->tables, bytes, 8);
        slot->home.is_indirect &= !is_in_frame;
        declare(describer, variable, location, slot->home);
        map_put(describer->slots, key, slot);
    } else {
        g_free(key);
    }
    if (bytes > slot->bytes || home.is_indirect != slot->home.is_indirect) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(point);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    ir_store(builder, value, ir_offset(builder, entry->frame, (int64_t)slot->home.offset), 8);
}

// A line such as `return x;` has lost all of its instructions, and a debugger needs one to stop at.
static void keep_line(const struct describer *describer, LLVMMetadataRef location, LLVMValueRef point) {
    location = relocate(describer, location);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(point);
    LLVMSetCurrentDebugLocation2(builder, location);
    LLVMBuildStore(builder, describer->entry->frame, describer->frame);
}

static void describe_record(const struct describer *describer, LLVMDbgRecordRef record, LLVMValueRef point) {
    LLVMDbgRecordKind kind = LLVMDbgRecordGetKind(record);
    if (kind == LLVMDbgRecordLabel) keep_line(describer, LLVMDbgRecordGetDebugLoc(record), point);
    struct home home = {.is_indirect = kind == LLVMDbgRecordDeclare};
    if ((kind != LLVMDbgRecordDeclare && kind != LLVMDbgRecordValue) ||
        !read_fragment(LLVMDbgVariableRecordGetExpression(record), &home))
        return;
    LLVMValueRef value = LLVMDbgVariableRecordGetValue(record, 0);
    if (!value || LLVMIsUndef(value)) return;
    keep_in_frame(describer, LLVMDbgVariableRecordGetVariable(record),
                  relocate(describer, LLVMDbgRecordGetDebugLoc(record)), home,
                  ir_mapped(describer->entry->copies, value), point);
}

// A function that names a global or an hd_shared variable gets a local one of that name, for the kernel's own.
static void describe_global(const struct describer *describer, LLVMValueRef address, LLVMValueRef user,
                            LLVMMetadataRef global, GHashTable *described) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(user);
    if (!location && ir_is(user, LLVMGetElementPtr))
        ir_foreach_user(next, user) describe_global(describer, address, next, global, described);
    if (!location || !set_add(described, LLVMDILocationGetInlinedAt(location))) return;
    const char *name = ir_variable_declaration(global).name;
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
        describer->debug, ir_subprogram_of(location), name, strlen(name), LLVMDIVariableGetFile(global),
        LLVMDIVariableGetLine(global), ir_variable_type(global), false, LLVMDIFlagZero, 0);
    keep_in_frame(describer, variable, location, (struct home){.is_indirect = true}, address,
                  LLVMGetNextInstruction(address));
}

static GPtrArray *operands_of(LLVMValueRef node) {
    GPtrArray *operands = list_new();
    g_ptr_array_set_size(operands, (int)LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, (LLVMValueRef *)operands->pdata);
    return operands;
}

static bool is_kind(LLVMValueRef node, LLVMMetadataKind kind) {
    return node && LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == kind;
}

// The C API cannot ask a compile unit for its globals, but they are its only list of that kind.
static LLVMValueRef find_globals(LLVMModuleRef module, unsigned *operand) {
    g_autoptr(GPtrArray) fields = ir_compile_unit(module) ? operands_of(ir_compile_unit(module)) : list_new();
    each(LLVMValueRef, field, fields) {
        *operand = field_at;
        if (is_kind(field, LLVMMDTupleMetadataKind) && LLVMGetMDNodeNumOperands(field) &&
            is_kind(LLVMGetOperand(field, 0), LLVMDIGlobalVariableExpressionMetadataKind))
            return field;
    }
    return NULL;
}

static void describe_globals(const struct describer *describer) {
    const struct entry *entry = describer->entry;
    unsigned operand;
    LLVMValueRef list = find_globals(entry->tables->module, &operand);
    g_autoptr(GPtrArray) globals = list ? operands_of(list) : list_new();
    ir_foreach_instruction(original, LLVMGetEntryBasicBlock(entry->part)) {
        LLVMValueRef address = map_get(entry->copies, original);
        const struct object *object = object_at(entry, address);
        if (!object || !object->name || object->storage == HD_CHECK_LOCAL) continue;
        each(LLVMValueRef, expression, globals) {
            LLVMMetadataRef global = LLVMDIGlobalVariableExpressionGetVariable(LLVMValueAsMetadata(expression));
            if (LLVMDIVariableGetLine(global) != object->place.line ||
                ir_variable_declaration(global).name != object->name)
                continue;
            g_autoptr(GHashTable) described = map_new();
            g_autoptr(GPtrArray) users = ir_users(address);
            each(LLVMValueRef, user, users) describe_global(describer, address, user, global, described);
        }
    }
}

static void describe_variables(struct describer *describer) {
    const struct entry *entry = describer->entry;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(ir_terminator_beside(entry->frame));
    describer->frame = ir_local(entry->function, ir_pointer(), "frame");
    LLVMBuildStore(builder, entry->frame, describer->frame);
    describer->debug = LLVMCreateDIBuilder(entry->tables->module);
    describe_globals(describer);
    ir_foreach_in_function(instruction, entry->part)
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
             record = LLVMGetNextDbgRecord(record)) {
            LLVMValueRef point = instruction;
            while (ir_is(point, LLVMAlloca) || ir_is(point, LLVMPHI)) point = LLVMGetNextInstruction(point);
            describe_record(describer, record, map_get(entry->copies, point));
        }
    LLVMDisposeDIBuilder(describer->debug);
}

void describe_entry(const struct entry *entry, bool has_variables) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(ir_terminator_beside(entry->frame));
    ir_describe_function(builder, entry->tables->kernel->place);
    g_autoptr(GHashTable) locations = map_new();
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct describer describer = {
        .entry = entry, .call = LLVMGetCurrentDebugLocation2(builder), .locations = locations, .slots = slots};
    ir_foreach_in_function(instruction, entry->function) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
        if (location) LLVMInstructionSetDebugLoc(instruction, relocate(&describer, location));
        LLVMSetMetadata(instruction, ir_metadata_kind("llvm.loop"), NULL);
    }
    if (has_variables) describe_variables(&describer);
}

void forget_host_globals(LLVMModuleRef module) {
    unsigned operand;
    if (!find_globals(module, &operand)) return;
    g_autoptr(GPtrArray) kept = list_new();
    ir_foreach_global(global, module)
        if (ir_global_description(global)) list_add(kept, ir_global_description(global));
    LLVMReplaceMDNodeOperandWith(ir_compile_unit(module), operand,
                                 LLVMMDNodeInContext2(ir_context(), (LLVMMetadataRef *)kept->pdata, kept->len));
}
