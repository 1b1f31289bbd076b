#include "link/program.h"

#include <stddef.h>

#include "diagnostics.h"
#include "kernel/symbols.h"
#include "link/elf_file.h"

struct definition {
    struct unit *unit;
    enum index_entry kind;
    const char *value;
};

static bool refuse_damaged(void) {
    error_at(NOWHERE, "the section " UNIT_SECTION " of an object is damaged");
    remedy("compile the objects again");
    return false;
}

bool check_bitcode(const struct unit *unit) {
    return unit_id(&unit->header, unit->bitcode) == unit->id || refuse_damaged();
}

static bool read_unit(const char **at, const char *end, struct unit *unit) {
    struct unit_header *header = &unit->header;
    size_t room = (size_t)(end - *at);
    memcpy(header, *at, MIN(room, sizeof *header));
    if (room < offsetof(struct unit_header, id) || memcmp(header->magic, UNIT_MAGIC, sizeof header->magic) != 0)
        return refuse_damaged();
    if (header->version != UNIT_VERSION) {
        error_at(NOWHERE,
                 "an object holds its code for kernels in format version %" G_GUINT64_FORMAT
                 ", and this hdcc reads version %d",
                 header->version, UNIT_VERSION);
        remedy("link with an hdcc that is at least as new as the one that compiled it");
        return false;
    }
    if (room < sizeof *header || header->index_bytes > room - sizeof *header ||
        header->bitcode_bytes > room - sizeof *header - header->index_bytes)
        return refuse_damaged();
    g_autofree char *id = g_strndup(header->id, UNIT_ID_DIGITS);
    unit->id = g_intern_string(id);
    unit->index = *at + sizeof *header;
    unit->bitcode = unit->index + header->index_bytes;
    *at = unit->bitcode + header->bitcode_bytes;
    return true;
}

static bool read_units(GBytes *section, GPtrArray *units) {
    g_autoptr(GHashTable) by_id = map_new();
    size_t size;
    const char *at = g_bytes_get_data(section, &size), *end = at + size;
    while (at < end) {
        struct unit unit = {0};
        if (!read_unit(&at, end, &unit)) return false;
        struct unit *twin = map_get(by_id, unit.id);
        if (twin) {
            twin->is_repeated = true;
            continue;
        }
        list_add(units, g_memdup2(&unit, sizeof unit));
        map_put(by_id, unit.id, list_last(units));
    }
    return true;
}

static GPtrArray *list_in(GHashTable *map, const void *key) {
    if (!map_get(map, key)) map_put(map, key, list_new());
    return map_get(map, key);
}

// `taken` and `assumed` get a name and a value for each entry of their kind.
static bool read_index(const struct program *program, struct unit *unit, GPtrArray *taken, GPtrArray *assumed) {
    unit->deferred = map_new();
    unit->targets = g_string_new(NULL);
    for (const char *at = unit->index, *end = unit->bitcode; at < end;) {
        const char *name_end = memchr(at, 0, (size_t)(end - at));
        const char *value_end = name_end ? memchr(name_end + 1, 0, (size_t)(end - name_end - 1)) : NULL;
        if (!value_end || name_end == at) return refuse_damaged();
        const char *name = g_intern_string(at + 1);
        struct definition entry = {unit, (enum index_entry)at[0], g_intern_string(name_end + 1)};
        at = value_end + 1;
        if (entry.kind == ENTRY_TARGET) g_string_append_printf(unit->targets, "%s,", name);
        else if (entry.kind == ENTRY_DEFERRED)
            map_put(unit->deferred, GSIZE_TO_POINTER(g_ascii_strtoull(name, NULL, 10)), (void *)entry.value);
        else if (entry.kind == ENTRY_TAKEN) list_add(taken, name), list_add(taken, entry.value);
        else if (entry.kind == ENTRY_ASSUMED) list_add(assumed, name), list_add(assumed, entry.value);
        else if (entry.kind == ENTRY_STRONG || entry.kind == ENTRY_WEAK || entry.kind == ENTRY_COMMON)
            list_add(list_in(program->definitions, name), g_memdup2(&entry, sizeof entry));
        else return refuse_damaged();
        if (entry.kind != ENTRY_TAKEN || !is_qualified(name)) continue;
        entry.kind = ENTRY_STRONG;
        list_add(list_in(program->definitions, name), g_memdup2(&entry, sizeof entry));
    }
    return true;
}

// A definition knows the signature better than a declaration, which may lack a prototype.
static void sort_taken(const struct program *program, GPtrArray *taken) {
    g_autoptr(GHashTable) seen = map_new();
    for (unsigned k = 0; k < taken->len; k += 2) {
        const GPtrArray *definitions = map_get(program->definitions, taken->pdata[k]);
        const char *signature = definitions ? ((struct definition *)definitions->pdata[0])->value : taken->pdata[k + 1];
        if (set_add(seen, taken->pdata[k])) list_add(list_in(program->taken, signature), taken->pdata[k]);
    }
}

static bool check_assumed(const struct program *program, GPtrArray *assumed) {
    for (unsigned k = 0; k < assumed->len; k += 2) {
        const char *name = assumed->pdata[k];
        if (!set_has(program->definitions, name)) continue;
        error_at(NOWHERE, "a kernel in %s calls the C library's '%s', but another file defines its own",
                 (const char *)assumed->pdata[k + 1], name);
        remedy("rename that function, or define it in the kernel's file");
        return false;
    }
    return true;
}

bool read_program(const char *path, struct program *program) {
    *program = (struct program){list_new(), map_new(), map_new(), NULL, g_string_new(NULL)};
    GBytes *section = read_section(path, UNIT_SECTION);
    if (section && !read_units(section, program->units)) return false;
    g_autoptr(GPtrArray) taken = list_new();
    g_autoptr(GPtrArray) assumed = list_new();
    bool has_deferred = false;
    each(struct unit *, unit, program->units) {
        if (!read_index(program, unit, taken, assumed)) return false;
        g_string_append(program->targets, unit->targets->str);
        has_deferred |= unit->header.deferred_count != 0;
    }
    if (has_deferred) {
        program->symbols = read_symbols(path);
        sort_taken(program, taken);
    } else g_ptr_array_set_size(program->units, 0);
    return check_assumed(program, assumed);
}

// An object that another compiler made may override a weak definition, so the addresses decide.
static struct unit *chosen_weak(const struct program *program, const char *name, GPtrArray *definitions,
                                GPtrArray *wanted) {
    const void *address = map_get(program->symbols, name);
    each(struct definition *, definition, definitions)
        if (address && map_get(program->symbols, qualified_name(name, definition->unit->id)) == address)
            return definition->unit;
    list_add(wanted, name);
    each(struct definition *, definition, definitions) list_add(wanted, qualified_name(name, definition->unit->id));
    return NULL;
}

struct unit *defining_unit(const struct program *program, const char *name, GPtrArray *wanted) {
    GPtrArray *definitions = map_get(program->definitions, name);
    if (!definitions) {
        // It may be in a member of a static library that no host code needs.
        if (!set_has(program->symbols, name)) list_add(wanted, name);
        return NULL;
    }
    const struct definition *common = NULL;
    uint64_t largest = 0;
    each(struct definition *, definition, definitions) {
        if (definition->kind == ENTRY_STRONG) return definition->unit;
        uint64_t bytes = definition->kind == ENTRY_COMMON ? g_ascii_strtoull(definition->value, NULL, 10) : 0;
        if (bytes > largest) largest = bytes, common = definition;
    }
    return common ? common->unit : chosen_weak(program, name, definitions, wanted);
}
