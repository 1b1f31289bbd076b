#include "kernel/tables.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/source.h"
#include "kernel/symbols.h"
#include "kernel/variables.h"

struct image {
    const struct kernel *kernel;
    LLVMModuleRef host;
    GHashTable *offsets;
    GArray *links;       // of uint64_t
    LLVMValueRef member; // the one that is being copied
};

bool travels_with_code(LLVMValueRef global) {
    g_autoptr(GPtrArray) reached = globals_behind(global);
    each(LLVMValueRef, part, reached)
        if (!is_defined_constant(part)) return false;
    return true;
}

static LLVMValueRef copy_address(struct image *image, LLVMValueRef value, uint64_t place) {
    bool is_integer = LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMPtrToInt;
    LLVMValueRef pointer = is_integer ? LLVMGetOperand(value, 0) : value, base = ir_base_pointer(pointer);
    if (LLVMIsAConstantExpr(base) && LLVMGetConstOpcode(base) == LLVMIntToPtr) return value;
    if (!LLVMIsAGlobalValue(base)) {
        struct declaration declared = ir_global_declaration(image->member);
        error_at(image->kernel->place, "a kernel cannot use '%s', whose value is computed from an address",
                 declared.name);
        note_at(declared.place, "declared here");
        remedy("let it hold plain pointers");
        return LLVMConstNull(LLVMTypeOf(value));
    }
    int64_t offset = 0;
    for (int64_t step = 0; pointer != base; pointer = LLVMGetOperand(pointer, 0), offset += step)
        ir_constant_offset(image->host, pointer, &step);
    if (set_has(image->offsets, base)) {
        g_array_append_val(image->links, place);
        LLVMValueRef distance = ir_i64((int64_t)GPOINTER_TO_SIZE(map_get(image->offsets, base)) + offset);
        return is_integer ? distance : LLVMConstIntToPtr(distance, ir_pointer());
    }
    pointer = LLVMConstGEP2(ir_int(8), host_symbol(image->host, base), IR_VALUES(ir_i64(offset)));
    return is_integer ? LLVMConstPtrToInt(pointer, LLVMTypeOf(value)) : pointer;
}

static LLVMValueRef copy_value(struct image *image, LLVMValueRef value, uint64_t place) {
    if (LLVMIsAGlobalValue(value) || LLVMIsAConstantExpr(value)) return copy_address(image, value, place);
    bool is_array = LLVMIsAConstantArray(value);
    if (!is_array && !LLVMIsAConstantStruct(value)) return value;
    LLVMTypeRef type = LLVMTypeOf(value);
    g_autoptr(GPtrArray) parts = list_new();
    ir_foreach_operand(k, value) {
        uint64_t offset = is_array ? k * ir_size_of(image->host, LLVMGetElementType(type))
                                   : LLVMOffsetOfElement(LLVMGetModuleDataLayout(image->host), type, k);
        list_add(parts, copy_value(image, LLVMGetOperand(value, k), place + offset));
    }
    return is_array ? LLVMConstArray2(LLVMGetElementType(type), (LLVMValueRef *)parts->pdata, parts->len)
                    : LLVMConstNamedStruct(type, (LLVMValueRef *)parts->pdata, parts->len);
}

static uint64_t bytes_of(LLVMValueRef global) {
    return ir_size_of(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global));
}

static GPtrArray *place_members(GPtrArray *globals, GHashTable *offsets) {
    GPtrArray *members = list_new();
    uint64_t end = 0;
    each(LLVMValueRef, global, globals) {
        if (!is_defined_constant(global) || set_has(offsets, global) || travels_with_code(global)) continue;
        g_autoptr(GPtrArray) reached = globals_behind(global);
        each(LLVMValueRef, member, reached) {
            if (!is_defined_constant(member) || set_has(offsets, member)) continue;
            end = round_up(end, MAX(LLVMGetAlignment(member), 1));
            map_put(offsets, member, GSIZE_TO_POINTER(end));
            end += bytes_of(member);
            list_add(members, member);
        }
    }
    return members;
}

static LLVMValueRef word_list(LLVMModuleRef host, GArray *words) {
    g_autoptr(GPtrArray) values = list_new();
    for (unsigned k = 0; k < words->len; k++) list_add(values, ir_i64(g_array_index(words, int64_t, k)));
    return ir_record(host, "hd.words",
                     IR_VALUES(LLVMConstArray2(ir_int(64), (LLVMValueRef *)values->pdata, values->len)));
}

static LLVMValueRef describe_image(struct image *image, GPtrArray *members) {
    g_autoptr(GPtrArray) pieces = list_new();
    g_autoptr(GArray) searches = g_array_new(false, false, sizeof(struct hd_search) / 2);
    uint64_t end = 0;
    each(LLVMValueRef, member, members) {
        uint64_t offset = GPOINTER_TO_SIZE(map_get(image->offsets, member));
        image->member = member;
        list_add(pieces, LLVMConstNull(LLVMArrayType2(ir_int(8), offset - end)));
        list_add(pieces, copy_value(image, LLVMGetInitializer(member), offset));
        end = offset + bytes_of(member);
        struct hd_search search = {offset, bytes_of(member) / sizeof(struct hd_search_entry)};
        if (g_str_has_prefix(ir_name(member), SEARCH_TABLE)) g_array_append_vals(searches, &search, 2);
    }
    LLVMValueRef bytes = LLVMConstStructInContext(ir_context(), (LLVMValueRef *)pieces->pdata, pieces->len, true);
    LLVMValueRef words[IR_WORDS(struct hd_tables)];
#define FIELD(name) IR_FIELD(words, struct hd_tables, name)
    FIELD(image) = ir_record(image->host, "hd.image", &bytes, 1);
    FIELD(bytes) = ir_i64((int64_t)end);
    FIELD(link_count) = ir_i64(image->links->len);
    FIELD(links) = word_list(image->host, image->links);
    FIELD(search_count) = ir_i64(searches->len / 2);
    FIELD(searches) = word_list(image->host, searches);
#undef FIELD
    return ir_record(image->host, "hd.tables", words, G_N_ELEMENTS(words));
}

GHashTable *build_tables(struct kernel *kernel, GPtrArray *globals, LLVMModuleRef host) {
    GHashTable *offsets = map_new();
    g_autoptr(GPtrArray) members = place_members(globals, offsets);
    if (!members->len) return offsets;
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(uint64_t));
    struct image image = {kernel, host, offsets, links, NULL};
    struct variable variable = {.name = "(tables of addresses)",
                                .host = describe_image(&image, members),
                                .is_value = true,
                                .bytes = sizeof(void *),
                                .alignment = sizeof(void *)};
    kernel->tables = g_memdup2(&variable, sizeof variable);
    list_add(kernel->variables, kernel->tables);
    return offsets;
}
