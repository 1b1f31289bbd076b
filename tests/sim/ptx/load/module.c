// The top level of a module. Function bodies are passed over at first, and then translated for each kernel.
#include "load.h"

#include <stdlib.h>

enum { OLDEST_TARGET = 70, MAX_SHARED_BYTES = 48 * 1024, MAX_CONSTANT_BYTES = 64 * 1024 };

static unsigned first_version_with(unsigned target) {
    return target >= 90 ? 78 : target >= 80 ? 70 : target >= 75 ? 63 : target >= 72 ? 61 : 60;
}

static void read_header(struct loader *loader) {
    struct reader *reader = &loader->reader;
    expect(reader, ".version");
    double version = as_f64(read_literal(reader, F64));
    loader->version = version > 0 && version < 1000 ? (unsigned)(10 * version + 0.25) : UINT_MAX;
    if (loader->version > loader->options->max_version) {
        reader->status = PTX_UNSUPPORTED_VERSION;
        REJECT(loader, "unsupported .version %s; the latest is %u.%u", reader->at[-1].text,
               loader->options->max_version / 10, loader->options->max_version % 10);
    }
    expect(reader, ".target");
    const char *target = read_name(reader);
    char *end = NULL;
    if (g_str_has_prefix(target, "sm_")) loader->target = strtoul(target + 3, &end, 10);
    if (!end || *end || loader->target < OLDEST_TARGET || loader->target > loader->options->max_target) {
        reader->status = PTX_UNSUPPORTED_TARGET;
        REJECT(loader, "unsupported .target %s; the range is sm_%u to sm_%u", target, OLDEST_TARGET,
               loader->options->max_target);
    }
    require(loader, first_version_with(loader->target), 0, target);
    if (skip_if(reader, ",")) expect(reader, "debug");
    expect(reader, ".address_size");
    expect(reader, "64");
}

static void read_sizes(struct reader *reader, uint32_t sizes[3]) {
    for (unsigned i = 0; i < 3; i++) sizes[i] = !i || skip_if(reader, ",") ? read_literal(reader, U32) : 1;
}

static void read_function_directives(struct loader *loader, struct symbol *function) {
    struct reader *reader = &loader->reader;
    struct ptx_entry *entry = &function->entry;
    while (!looking_at(reader, "{") && !looking_at(reader, ";")) {
        const char *directive = read_token(reader);
        if (function->is_entry && same(directive, ".maxntid")) read_sizes(reader, entry->max_threads);
        else if (function->is_entry && same(directive, ".reqntid")) read_sizes(reader, entry->required_threads);
        else if (function->is_entry && same(directive, ".maxnreg")) entry->max_registers = read_literal(reader, U32);
        else if (function->is_entry && same(directive, ".minnctapersm")) read_literal(reader, U32);
        else if (!function->is_entry && same(directive, ".noreturn")) function->never_returns = true;
        else REJECT(loader, "unknown directive '%s'", directive);
    }
    if (function->never_returns) require(loader, 64, 0, ".noreturn");
    if (entry->max_threads[0] && entry->required_threads[0]) REJECT(loader, ".maxntid and .reqntid exclude each other");
}

static void read_function(struct loader *loader, bool is_entry) {
    struct reader *reader = &loader->reader;
    struct symbol *results = is_entry ? NULL : read_parameters(loader);
    const char *name = read_name(reader);
    struct symbol *function = look_up(loader->scope, name);
    if (!function || function->kind != FUNCTION) {
        declare(loader, function = new_symbol(loader, FUNCTION, name));
        g_ptr_array_add(loader->functions, function);
    }
    if (function->tokens) REJECT(loader, "'%s' is defined twice", name);
    function->is_entry = is_entry;
    function->results = results;
    function->parameters = read_parameters(loader);
    read_function_directives(loader, function);
    if (skip_if(reader, ";")) return;
    function->tokens = reader->at;
    skip_braces(reader);
}

static void read_top_level(struct loader *loader) {
    struct reader *reader = &loader->reader;
    if (skip_if(reader, ".file") || skip_if(reader, ".pragma")) {
        skip_line(reader);
    } else if (skip_if(reader, ".section")) {
        read_token(reader);
        skip_braces(reader);
    } else {
        bool is_extern = skip_if(reader, ".extern");
        if (position_in(".visible .weak .common", reader->at->text) >= 0) reader->at++;
        if (skip_if(reader, ".entry")) read_function(loader, true);
        else if (skip_if(reader, ".func")) read_function(loader, false);
        else if (!read_variables(loader, is_extern)) REJECT(loader, "unknown directive '%s'", read_token(reader));
    }
}

static void start_program(struct loader *loader, const struct symbol *function) {
    loader->program_number++;
    loader->program = (struct program){
        .entry = function->entry, .module = loader->module, .slot_count = FIXED_SLOTS, .site_count = SPACE_COUNT};
    loader->operations->len = loader->lines->len = loader->values->len = 0;
    loader->constants->len = loader->free_slots->len = 0;
    g_hash_table_remove_all(loader->literals);
    for (unsigned slot = 0; slot < FIXED_SLOTS; slot++)
        value_at(loader, new_value(loader, VALUE_RESERVED))->slot = slot;
    loader->carry = new_value(loader, VALUE_REGISTER);
}

static void lay_out_parameters(struct loader *loader, struct symbol *kernel) {
    struct ptx_entry *entry = &kernel->entry;
    uint64_t end = 0;
    for (struct symbol *parameter = kernel->parameters; parameter; parameter = parameter->next) {
        parameter->address = PARAMETER_START + align_up(end, parameter->alignment);
        end = parameter->address - PARAMETER_START + parameter->bytes;
        entry->parameter_count++;
    }
    loader->reader.at = kernel->tokens;
    if (end > (loader->version >= 81 ? 32764 : 4352)) REJECT(loader, "'%s' has too much in parameters", kernel->name);
    entry->parameter_bytes = end;
}

static void *copy_of(GArray *array) {
    return g_memdup2(array->data, (size_t)array->len * g_array_get_element_size(array));
}

static void watch_stores(struct loader *loader) {
    for (unsigned i = 0; i < loader->operations->len; i++) {
        struct operation *operation = operation_at(loader, i);
        enum space space = operation->variant & ACCESS_SPACE;
        if (operation->code >= OP_STORE_8 && operation->code <= OP_ATOMIC &&
            (space == SPACE_GLOBAL || space == SPACE_GENERIC))
            operation->variant |= ACCESS_WATCHED;
    }
}

static void keep_program(struct loader *loader, const struct symbol *kernel) {
    if (loader->program.entry.shared_bytes > MAX_SHARED_BYTES)
        REJECT(loader, "'%s' has more than %u bytes of static shared memory", kernel->name, MAX_SHARED_BYTES);
    if (loader->program.reads_noncoherently) watch_stores(loader);
    struct program *program = g_memdup2(&loader->program, sizeof *program);
    program->operations = copy_of(loader->operations);
    program->lines = copy_of(loader->lines);
    program->constants = copy_of(loader->constants);
    program->constant_count = loader->constants->len;
    program->start = kernel->address;

    struct ptx_parameter *parameters = g_new(struct ptx_parameter, program->entry.parameter_count);
    program->entry.parameters = parameters;
    for (const struct symbol *parameter = kernel->parameters; parameter; parameter = parameter->next)
        *parameters++ = (struct ptx_parameter){parameter->address - PARAMETER_START, parameter->bytes};
    program->entry.name = g_strdup(kernel->name);
    program->entry.target = loader->target;
    g_hash_table_insert(loader->module->programs, (char *)program->entry.name, program);
}

static void read_module(struct loader *loader) {
    read_header(loader);
    while (!looking_at(&loader->reader, "")) read_top_level(loader);
    uint64_t constant_bytes = 0;
    for (unsigned i = 0; i < loader->module->constant_ranges->len; i++)
        constant_bytes += g_array_index(loader->module->constant_ranges, struct ptx_range, i).bytes;
    if (constant_bytes > MAX_CONSTANT_BYTES) REJECT(loader, "the .const variables exceed %u bytes", MAX_CONSTANT_BYTES);

    // Kernels first; then whatever they do not call, only to check it.
    for (int kernels = 1; kernels >= 0; kernels--) {
        for (unsigned i = 0; i < loader->functions->len; i++) {
            struct symbol *function = loader->functions->pdata[i];
            if (function->is_entry != kernels || !function->tokens || function->placed_in) continue;
            if (kernels) lay_out_parameters(loader, function);
            start_program(loader, function);
            translate_function(loader, function);
            if (kernels) keep_program(loader, function);
        }
    }
}

static void read_until_failure(struct loader *loader) {
    if (!setjmp(loader->reader.on_failure)) read_module(loader);
}

static void free_program(void *data) {
    struct program *program = data;
    g_free((void *)program->entry.parameters);
    g_free(program->operations);
    g_free(program->lines);
    g_free(program->constants);
    g_free(program);
}

enum ptx_load_status ptx_load(const char *text, const struct ptx_load_options *options, struct ptx_module **module,
                              char log[PTX_MESSAGE_BYTES]) {
    *log = 0;
    *module = g_new(struct ptx_module, 1);
    **module = (struct ptx_module){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_program),
                                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                   g_array_new(false, false, sizeof(struct ptx_range))};
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    struct loader loader = {
        .reader.log = log,
        .options = options,
        .module = *module,
        .memory = memory,
        .tables = tables,
        .functions = g_ptr_array_new(),
        .operations = g_array_new(false, false, sizeof(struct operation)),
        .lines = g_array_new(false, false, sizeof(uint32_t)),
        .values = g_array_new(false, false, sizeof(struct value)),
        .constants = g_array_new(false, false, sizeof(struct constant)),
        .jumps = g_array_new(false, false, sizeof(struct jump)),
        .free_slots = g_array_new(false, false, sizeof(uint32_t)),
        .literals = g_hash_table_new(NULL, NULL),
    };
    g_ptr_array_add(tables, loader.literals);
    open_scope(&loader);
    loader.module_scope = loader.scope;
    split_into_tokens(&loader.reader, text);
    read_until_failure(&loader);

    GArray *arrays[] = {loader.operations, loader.lines,      loader.values,       loader.constants,
                        loader.jumps,      loader.free_slots, loader.reader.tokens};
    for (unsigned i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    g_ptr_array_unref(loader.functions);
    g_free(loader.reader.texts);
    if (loader.reader.status != PTX_LOADED) g_clear_pointer(module, ptx_unload);
    return loader.reader.status;
}

void ptx_unload(struct ptx_module *module) {
    if (!module) return;
    g_hash_table_unref(module->programs);
    g_hash_table_unref(module->variables);
    g_array_unref(module->constant_ranges);
    g_free(module);
}

const struct ptx_entry *ptx_find_entry(const struct ptx_module *module, const char *name) {
    return g_hash_table_lookup(module->programs, name);
}

bool ptx_find_variable(const struct ptx_module *module, const char *name, struct ptx_range *range) {
    const struct ptx_range *found = g_hash_table_lookup(module->variables, name);
    if (found) *range = *found;
    return found;
}

bool ptx_is_constant(const struct ptx_module *module, uint64_t address) {
    for (unsigned i = 0; i < module->constant_ranges->len; i++) {
        const struct ptx_range *range = &g_array_index(module->constant_ranges, struct ptx_range, i);
        if (address - range->address < range->bytes) return true;
    }
    return false;
}
