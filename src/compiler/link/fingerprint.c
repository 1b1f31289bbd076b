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

// Each of these three adds its argument to the facts, and gives it back.
static uint64_t add_number(GString *facts, uint64_t number) {
    g_string_append_len(facts, (const char *)&number, sizeof number);
    return number;
}

static const char *add_name(GString *facts, const char *name) {
    g_string_append_printf(facts, "%s%c", name ? source_name(name) : "", 0);
    return name;
}

static struct place add_place(GString *facts, struct place place) {
    g_string_append_printf(facts, "%s%c%u:%u,", place.file ? place.file : "", 0, place.line, place.column);
    return place;
}

// The functions below spell out a whole record each, without designators. So a new field does not compile until it is
// added to the facts here, or named as one that no target may read.
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#define NUMBER(field) (__typeof__(of->field))add_number(facts, (uint64_t)of->field)
#define NOT_FOR_TARGETS(field) of->field

static struct variable *add_variable(GString *facts, struct variable *of) {
    (void)(struct variable){add_name(facts, of->name),
                            add_place(facts, of->place),
                            NOT_FOR_TARGETS(host),
                            NUMBER(is_value),
                            NUMBER(is_restrict),
                            NUMBER(is_pointed_to),
                            NUMBER(role),
                            NUMBER(bytes),
                            NUMBER(alignment),
                            NUMBER(offset),
                            {NOT_FOR_TARGETS(address[0])},
                            NOT_FOR_TARGETS(writes),
                            NOT_FOR_TARGETS(remedy)};
    return of;
}

static struct variable *add_optional_variable(GString *facts, struct variable *variable) {
    return add_number(facts, variable != NULL) ? add_variable(facts, variable) : NULL;
}

static GPtrArray *add_variables(GString *facts, GPtrArray *variables) {
    add_number(facts, variables->len);
    each(struct variable *, variable, variables) add_variable(facts, variable);
    return variables;
}

static const struct reduction *add_reduction(GString *facts, const struct reduction *of) {
    if (!add_number(facts, of != NULL)) return NULL;
    (void)(struct reduction){NOT_FOR_TARGETS(clause), add_variable(facts, of->variable),
                             NUMBER(operation),       NUMBER(element_class),
                             NUMBER(element_bytes),   add_optional_variable(facts, of->count)};
    return of;
}

static GPtrArray *add_reductions(GString *facts, GPtrArray *reductions) {
    add_number(facts, reductions->len);
    each(struct reduction *, reduction, reductions) add_reduction(facts, reduction);
    return reductions;
}

static struct known add_known(GString *facts, const struct known *values, size_t count) {
    for (const struct known *of = values; of < values + count; of++)
        (void)(struct known){NUMBER(is_known), of->is_known ? NUMBER(value) : 0};
    return values[0];
}
#define KNOWN(field) {add_known(facts, of->field, G_N_ELEMENTS(of->field))}

static void add_kernel(GString *facts, const struct kernel *of) {
    (void)(struct kernel){NOT_FOR_TARGETS(statement),
                          NUMBER(kind),
                          add_place(facts, of->place),
                          add_name(facts, of->function),
                          NUMBER(dimensions),
                          KNOWN(lower),
                          KNOWN(upper),
                          KNOWN(step),
                          KNOWN(block),
                          NOT_FOR_TARGETS(constants),
                          NOT_FOR_TARGETS(twins),
                          {add_name(facts, of->parts[0])},
                          add_variables(facts, of->variables),
                          add_variables(facts, of->shared_variables),
                          add_reductions(facts, of->reductions),
                          NUMBER(argument_bytes),
                          NUMBER(result_bytes),
                          NUMBER(shared_bytes),
                          NUMBER(collective_bytes),
                          NUMBER(argument_alignment),
                          NUMBER(result_alignment),
                          add_reduction(facts, of->sized_at_launch),
                          NUMBER(delivers),
                          NUMBER(gives_value),
                          NUMBER(prints),
                          add_name(facts, of->algorithm),
                          NUMBER(order_matters),
                          NOT_FOR_TARGETS(number),
                          NUMBER(warp_size),
                          NUMBER(is_deferred),
                          NOT_FOR_TARGETS(callees),
                          add_optional_variable(facts, of->tables)};
}

static GPtrArray *add_targets(GString *facts, const struct settings *settings) {
    g_autoptr(GPtrArray) names = target_names(settings);
    each(const char *, name, names) add_name(facts, name);
    return settings->targets;
}

// The cache has a digest of the libraries, and is passed over for a report or saved stages.
#define NOT_IN_THE_CODE NOT_FOR_TARGETS
static void add_settings(GString *facts, const struct settings *of) {
    (void)(struct settings){NOT_IN_THE_CODE(library_directory),
                            add_targets(facts, of),
                            of->chips, // with the targets
                            NOT_IN_THE_CODE(find_lld),
                            NUMBER(warp_size),
                            NUMBER(widest_cpu_isa),
                            NUMBER(debug),
                            NOT_FOR_TARGETS(nested_for_warning),
                            NOT_IN_THE_CODE(report),
                            NOT_FOR_TARGETS(marks_lifetimes),
                            NUMBER(is_own_library),
                            NOT_IN_THE_CODE(algorithm_stem),
                            NOT_IN_THE_CODE(stem),
                            NOT_IN_THE_CODE(children)};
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
    add_settings(facts, settings);
    char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)facts->str, facts->len);
    digest[FINGERPRINT_DIGITS] = '\0';
    return digest;
}
