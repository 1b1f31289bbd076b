#include "targets/check/tables.h"

#include <llvm-c/DebugInfo.h>
#include <stddef.h>

#include "ir/build.h"
#include "ir/source.h"
#include "kernel/library.h"

struct tables *tables_new(const struct kernel *kernel, LLVMModuleRef module, GHashTable *texts) {
    struct tables *tables = g_new0(struct tables, 1);
    *tables = (struct tables){.kernel = kernel,
                              .module = module,
                              .texts = texts,
                              .sites = g_array_new(false, false, sizeof(struct hd_check_site)),
                              .pointers = g_array_new(false, false, sizeof(struct hd_check_pointer)),
                              .files = list_new(),
                              .listed = list_new(),
                              .objects = map_new_owning(g_free)};
    return tables;
}

void tables_free(struct tables *tables) {
    g_array_unref(tables->sites);
    g_array_unref(tables->pointers);
    g_ptr_array_unref(tables->files);
    g_ptr_array_unref(tables->listed);
    g_hash_table_unref(tables->objects);
    g_free(tables);
}

LLVMValueRef text_constant(const struct tables *tables, const char *text) {
    text = g_intern_string(text);
    if (!map_get(tables->texts, text)) map_put(tables->texts, text, ir_string(tables->module, text));
    return map_get(tables->texts, text);
}

// With _FORTIFY_SOURCE, the C library's headers wrap its functions.
struct place place_of_instruction(const struct tables *tables, LLVMValueRef instruction) {
    LLVMMetadataRef location = ir_location(instruction);
    struct library_function wrapped;
    if (location && LLVMDILocationGetInlinedAt(location) && find_library_function(ir_function_at(location), &wrapped))
        location = LLVMDILocationGetInlinedAt(location);
    struct place place = ir_place_of(location);
    return place.file ? place : tables->kernel->place;
}

static unsigned file_number(struct tables *tables, const char *file) {
    unsigned index = tables->files->len;
    if (!g_ptr_array_find(tables->files, file, &index)) list_add(tables->files, file);
    return index;
}

unsigned add_site(struct tables *tables, LLVMValueRef instruction, struct hd_check_site site) {
    struct place place = place_of_instruction(tables, instruction);
    site.line = place.line;
    site.file = (uint16_t)file_number(tables, place.file);
    g_array_append_val(tables->sites, site);
    return tables->sites->len - 1;
}

void add_pointer(struct tables *tables, uint64_t offset, bool is_written) {
    for (unsigned k = 0; k < tables->pointers->len; k++) {
        struct hd_check_pointer *pointer = &g_array_index(tables->pointers, struct hd_check_pointer, k);
        if (pointer->offset != offset) continue;
        pointer->is_written |= is_written;
        return;
    }
    g_array_append_vals(tables->pointers, &(struct hd_check_pointer){offset, is_written}, 1);
}

struct object *add_object(struct tables *tables, const void *key, struct object object) {
    if (!map_get(tables->objects, key)) map_put(tables->objects, key, g_memdup2(&object, sizeof object));
    return map_get(tables->objects, key);
}

unsigned list_object(struct tables *tables, struct object *object) {
    if (!object->number) list_add(tables->listed, object), object->number = tables->listed->len;
    return object->number;
}

uint64_t reserve_in_frame(struct tables *tables, uint64_t bytes, unsigned alignment) {
    uint64_t offset = round_up(tables->frame_bytes, alignment);
    tables->frame_bytes = offset + bytes;
    return offset;
}

static LLVMValueRef words_table(const struct tables *tables, const char *name, GPtrArray *words) {
    return words->len ? ir_record(tables->module, name, (LLVMValueRef *)words->pdata, words->len) : NULL;
}

// Kernels are only compiled for the machine that hdcc runs on, so its structs are laid out as the runtime's.
static LLVMValueRef bytes_table(const struct tables *tables, const char *name, GArray *items) {
    if (!items->len) return NULL;
    LLVMValueRef bytes =
        LLVMConstStringInContext2(ir_context(), items->data, items->len * g_array_get_element_size(items), true);
    return ir_record(tables->module, name, &bytes, 1);
}

static LLVMValueRef describe_objects(struct tables *tables) {
    g_autoptr(GPtrArray) all = list_new();
    each(struct object *, object, tables->listed) {
        LLVMValueRef words[IR_WORDS(struct hd_check_variable)] = {0};
        struct place place = object->place.file ? object->place : tables->kernel->place;
#define FIELD(name) IR_FIELD(words, struct hd_check_variable, name)
        FIELD(storage) = ir_i64(object->storage);
        FIELD(start) = object->constant ? object->constant : ir_i64((int64_t)object->start);
        FIELD(bytes) = ir_i64((int64_t)object->bytes);
        FIELD(name) = object->name ? text_constant(tables, object->name) : NULL;
        FIELD(file) = ir_i64(file_number(tables, place.file));
        FIELD(line) = ir_i64(place.line);
#undef FIELD
        for (size_t k = 0; k < G_N_ELEMENTS(words); k++) list_add(all, words[k]);
    }
    return words_table(tables, "hd.check.variables", all);
}

void describe_tables(struct tables *tables, LLVMValueRef *words) {
#define FIELD(name) IR_FIELD(words, struct hd_check_code, name)
    FIELD(flags) = ir_i64((int64_t)tables->flags);
    FIELD(frame_bytes) = ir_i64((int64_t)tables->frame_bytes);
    FIELD(site_count) = ir_i64(tables->sites->len);
    FIELD(sites) = bytes_table(tables, "hd.check.sites", tables->sites);
    FIELD(variable_count) = ir_i64(tables->listed->len);
    FIELD(variables) = describe_objects(tables);
    FIELD(pointer_count) = ir_i64(tables->pointers->len);
    FIELD(pointers) = bytes_table(tables, "hd.check.pointers", tables->pointers);
    g_autoptr(GPtrArray) files = list_new();
    each(const char *, file, tables->files) list_add(files, text_constant(tables, file));
    FIELD(files) = words_table(tables, "hd.check.files", files);
#undef FIELD
}
