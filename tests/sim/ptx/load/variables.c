// Declarations of variables and parameters, their addresses and their initial values.
#include "load.h"

static enum space space_named(const char *text) {
    for (enum space space = SPACE_SHARED; *text == '.' && space < SPACE_COUNT; space++)
        if (same(text + 1, ptx_space_names[space])) return space;
    return SPACE_GENERIC;
}

static uint64_t read_alignment(struct reader *reader) {
    uint64_t alignment = read_literal(reader, U32);
    if (!alignment || alignment & (alignment - 1) || alignment > SPACE_BYTES / 2)
        reject(reader, "an alignment must be a modest power of two");
    return alignment;
}

// What comes between the state space and the name.
static struct symbol read_attributes(struct loader *loader, enum space space) {
    struct reader *reader = &loader->reader;
    struct symbol variable = {.kind = VARIABLE, .space = space};
    if (skip_if(reader, ".align")) variable.alignment = read_alignment(reader);
    const char *type = read_token(reader);
    variable.type = type_named(type);
    if (variable.type >= PRED) REJECT(loader, "'%s' is not a type that variables can have here", type);
    variable.bytes = bytes_of(variable.type);
    variable.alignment = MAX(variable.alignment, variable.bytes);
    if (space == SPACE_PARAMETER && skip_if(reader, ".ptr")) {
        if (space_named(reader->at->text)) reader->at++;
        if (skip_if(reader, ".align")) read_alignment(reader);
    }
    return variable;
}

static struct symbol *read_declarator(struct loader *loader, const struct symbol *attributes) {
    struct reader *reader = &loader->reader;
    struct symbol *variable = allocate_for_load(loader, sizeof *variable);
    *variable = *attributes;
    variable->name = read_name(reader);
    while (skip_if(reader, "[")) {
        variable->is_array = true;
        uint64_t count = looking_at(reader, "]") ? 0 : read_literal(reader, U64);
        if (__builtin_mul_overflow(variable->bytes, count, &variable->bytes) ||
            (variable->space < SPACE_GLOBAL && variable->bytes > SPACE_BYTES / 2))
            REJECT(loader, "'%s' is too large", variable->name);
        expect(reader, "]");
    }
    if (!variable->bytes && !variable->is_extern) REJECT(loader, "'%s' has no size", variable->name);
    return variable;
}

struct symbol *read_parameters(struct loader *loader) {
    struct reader *reader = &loader->reader;
    struct symbol *first = NULL, **last = &first;
    if (!skip_if(reader, "(")) return NULL;
    while (!skip_if(reader, ")")) {
        if (first) expect(reader, ",");
        expect(reader, ".param");
        struct symbol attributes = read_attributes(loader, SPACE_PARAMETER);
        *last = read_declarator(loader, &attributes);
        last = &(*last)->next;
    }
    return first;
}

void place_in_frame(struct loader *loader, struct symbol *variable) {
    uint64_t offset = align_up(loader->local_end, variable->alignment);
    if (offset + variable->bytes > SPACE_BYTES) REJECT(loader, "'%s' does not fit in local memory", variable->name);
    variable->in_frame = true;
    variable->address = LOCAL_START + offset;
    loader->local_end = offset + variable->bytes;
    loader->program.entry.local_bytes = MAX(loader->program.entry.local_bytes, loader->local_end);
}

// A kernel has only the shared variables that it mentions.
uint64_t address_of(struct loader *loader, struct symbol *variable) {
    if (variable->space != SPACE_SHARED) return variable->address;
    if (variable->is_extern) return DYNAMIC_SHARED_START;
    if (variable->placed_in != loader->program_number) {
        uint32_t *bytes = &loader->program.entry.shared_bytes;
        *bytes = align_up(*bytes + variable->bytes, variable->alignment);
        if (*bytes > SPACE_BYTES / 2) REJECT(loader, "'%s' does not fit in shared memory", variable->name);
        variable->address = DYNAMIC_SHARED_START - *bytes;
        variable->placed_in = loader->program_number;
    }
    return variable->address;
}

uint64_t generic_offset(enum space space) { return space >= SPACE_GLOBAL ? 0 : PTX_WINDOWS_START; }

static uint64_t read_initial_address(struct loader *loader) {
    struct reader *reader = &loader->reader;
    bool generic = skip_if(reader, "generic");
    if (generic) expect(reader, "(");
    const char *name = read_name(reader);
    const struct symbol *variable = look_up(loader->scope, name);
    if (!variable || variable->kind != VARIABLE || variable->space < SPACE_GLOBAL)
        REJECT(loader, "'%s' is not a .global or .const variable that is declared by now", name);
    if (generic) expect(reader, ")");
    return variable->address + read_offset(reader);
}

static uint64_t read_initial_value(struct loader *loader, enum type type) {
    struct reader *reader = &loader->reader;
    if (!at_number(reader)) {
        if (bytes_of(type) != 8) REJECT(loader, "an address needs 64 bits");
        return read_initial_address(loader);
    }
    uint64_t value = read_literal(reader, type);
    if (!skip_if(reader, "(")) return value;
    require(loader, 71, 0, "a mask in an initial value");
    unsigned shift = value ? __builtin_ctzll(value) : 0;
    if (shift % 8 || value >> shift != 0xff) REJECT(loader, "a mask must select one byte");
    value = at_number(reader) ? read_literal(reader, U64) : read_initial_address(loader);
    expect(reader, ")");
    return value >> shift & 0xff;
}

static void place_on_device(struct loader *loader, struct symbol *variable) {
    struct reader *reader = &loader->reader;
    if (variable->is_extern) REJECT(loader, "nothing defines '%s'", variable->name);
    struct ptx_range range = {0};
    if (!loader->options->allocate(loader->options->context, variable->bytes, variable->alignment, &range)) {
        reader->status = PTX_OUT_OF_MEMORY;
        REJECT(loader, "there is no device memory for '%s'", variable->name);
    }
    variable->address = range.address;
    range.bytes = variable->bytes;
    g_hash_table_insert(loader->module->variables, g_strdup(variable->name), g_memdup2(&range, sizeof range));
    if (variable->space == SPACE_CONSTANT) g_array_append_val(loader->module->constant_ranges, range);

    memset(range.host, 0, variable->bytes);
    if (!skip_if(reader, "=")) return;
    if (variable->is_array) expect(reader, "{");
    uint64_t offset = 0;
    do {
        uint64_t value = read_initial_value(loader, variable->type);
        if (offset == variable->bytes) REJECT(loader, "'%s' has too many initial values", variable->name);
        memcpy((char *)range.host + offset, &value, bytes_of(variable->type));
        offset += bytes_of(variable->type);
    } while (variable->is_array && skip_if(reader, ","));
    if (variable->is_array) expect(reader, "}");
}

bool read_variables(struct loader *loader, bool is_extern) {
    struct reader *reader = &loader->reader;
    enum space space = space_named(reader->at->text);
    if (!space) return false;
    reader->at++;
    if (space != SPACE_SHARED && (space >= SPACE_GLOBAL) != (loader->scope == loader->module_scope))
        REJECT(loader, "a .%s variable cannot be declared here", ptx_space_names[space]);
    struct symbol attributes = read_attributes(loader, space);
    attributes.is_extern = is_extern;
    do {
        struct symbol *variable = read_declarator(loader, &attributes);
        if (space >= SPACE_GLOBAL) place_on_device(loader, variable);
        else if (space != SPACE_SHARED) place_in_frame(loader, variable);
        declare(loader, variable);
    } while (skip_if(reader, ","));
    expect(reader, ";");
    return true;
}
