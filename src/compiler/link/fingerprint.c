#include "link/fingerprint.h"

#include "kernel/symbols.h"
#include "targets/target.h"

enum { FINGERPRINT_DIGITS = 32 };

static void renumber(struct kernel *kernel, LLVMModuleRef device) {
    g_autoptr(GPtrArray) named = list_new();
    for (int part = 0; part < PART_COUNT && kernel->parts[part]; part++)
        list_add(named, kernel_part(kernel, device, part));
    ir_foreach_global(global, device)
        if (!LLVMIsDeclaration(global)) list_add(named, global);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    each(LLVMValueRef, global, named) {
        const char *name = source_name(ir_name(global));
        int length = (int)strlen(name);
        while (length && strchr(".0123456789", name[length - 1])) length--;
        list_add(names, g_strdup_printf("%.*s.%u", length, name, names->len));
        ir_rename(global, "");
    }
    for (unsigned k = 0; k < named->len; k++) ir_rename(named->pdata[k], names->pdata[k]);
    for (int part = 0; part < PART_COUNT && kernel->parts[part]; part++)
        kernel->parts[part] = g_intern_string(ir_name(named->pdata[part]));
}

// Leaves out the checksums of whole files, which reach no output, and numbers the struct types in order of appearance.
static void add_text(GString *facts, const char *text) {
    g_autoptr(GHashTable) types = map_new();
    while (*text) {
        size_t length = 1;
        if (*text == '"') {
            length += strcspn(text + 1, "\"");
            length += text[length] == '"';
            if (!g_str_has_suffix(facts->str + facts->len - MIN(facts->len, 16), " checksum: "))
                g_string_append_len(facts, text, (gssize)length);
        } else if (*text == '%' && (g_str_has_prefix(text, "%struct.") || g_str_has_prefix(text, "%union."))) {
            while (g_ascii_isalnum(text[length]) || (text[length] && strchr("._$", text[length]))) length++;
            g_autofree char *name = g_strndup(text, length);
            const char *key = g_intern_string(name);
            if (!set_has(types, key)) map_put(types, key, GUINT_TO_POINTER(g_hash_table_size(types)));
            g_string_append_printf(facts, "%%struct.%u", GPOINTER_TO_UINT(map_get(types, key)));
        } else {
            g_string_append_c(facts, *text);
        }
        text += length;
    }
}

static void add_numbers(GString *facts, const uint64_t *numbers, size_t bytes) {
    g_string_append_len(facts, (const char *)numbers, (gssize)bytes);
}
#define ADD_NUMBERS(facts, ...) add_numbers(facts, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static void add_name(GString *facts, const char *name, struct place place) {
    g_string_append_printf(facts, "%s%c%s%c", source_name(name), 0, place.file ? place.file : "", 0);
    ADD_NUMBERS(facts, place.line, place.column);
}

static void add_variables(GString *facts, GPtrArray *variables) {
    ADD_NUMBERS(facts, variables->len);
    each(struct variable *, variable, variables) {
        add_name(facts, variable->name, variable->place);
        ADD_NUMBERS(facts, variable->is_value, variable->is_restrict, variable->is_pointed_to, variable->role,
                    variable->bytes, variable->alignment, variable->offset);
    }
}

static void add_known(GString *facts, const struct known *values, size_t count) {
    for (size_t k = 0; k < count; k++)
        ADD_NUMBERS(facts, values[k].is_known, values[k].is_known ? (uint64_t)values[k].value : 0);
}

static void add_kernel(GString *facts, const struct kernel *kernel) {
    add_name(facts, kernel->function, kernel->place);
    ADD_NUMBERS(facts, kernel->kind, kernel->dimensions, kernel->argument_bytes, kernel->result_bytes,
                kernel->shared_bytes, kernel->argument_alignment, kernel->result_alignment, kernel->delivers,
                kernel->gives_value, kernel->prints, kernel->order_matters, kernel->reductions->len);
    add_known(facts, kernel->lower, kernel->dimensions);
    add_known(facts, kernel->upper, kernel->dimensions);
    add_known(facts, kernel->step, kernel->dimensions);
    add_known(facts, kernel->block, G_N_ELEMENTS(kernel->block));
    add_variables(facts, kernel->variables);
    add_variables(facts, kernel->shared_variables);
    each(struct reduction *, reduction, kernel->reductions)
        ADD_NUMBERS(facts, reduction->operation, (uint64_t)reduction->element_class, reduction->element_bytes,
                    reduction->variable->offset, reduction == kernel->sized_at_launch);
}

char *fingerprint_kernel(struct kernel *kernel, LLVMModuleRef device, const struct settings *settings) {
    renumber(kernel, device);
    g_autoptr(GString) facts = g_string_new(NULL);
    char *text = LLVMPrintModuleToString(device);
    add_text(facts, text);
    // Messages name a file relative to the working directory, if it was compiled there.
    g_autofree char *directory = g_get_current_dir();
    g_autofree char *mention = g_strdup_printf("directory: \"%s\"", directory);
    if (strstr(text, mention)) g_string_append(facts, mention);
    LLVMDisposeMessage(text);
    add_kernel(facts, kernel);
    ADD_NUMBERS(facts, settings->warp_size, settings->widest_cpu_isa, settings->debug);
    g_autoptr(GPtrArray) targets = target_names(settings);
    each(const char *, target, targets) g_string_append_printf(facts, "%s,", target);
    char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)facts->str, facts->len);
    digest[FINGERPRINT_DIGITS] = '\0';
    return digest;
}
