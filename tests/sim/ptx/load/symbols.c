#include "load.h"

void *allocate_for_load(struct loader *loader, size_t bytes) {
    void *memory = g_malloc0(bytes);
    g_ptr_array_add(loader->memory, memory);
    return memory;
}

void open_scope(struct loader *loader) {
    struct scope *scope = allocate_for_load(loader, sizeof *scope);
    *scope = (struct scope){g_hash_table_new(g_str_hash, g_str_equal), loader->scope};
    g_ptr_array_add(loader->tables, scope->symbols);
    loader->scope = scope;
}

struct symbol *new_symbol(struct loader *loader, enum symbol_kind kind, const char *name) {
    struct symbol *symbol = allocate_for_load(loader, sizeof *symbol);
    symbol->kind = kind;
    symbol->name = name;
    return symbol;
}

void declare(struct loader *loader, struct symbol *symbol) {
    if (!g_hash_table_insert(loader->scope->symbols, (char *)symbol->name, symbol))
        REJECT(loader, "'%s' is defined twice", symbol->name);
}

struct symbol *look_up(const struct scope *scope, const char *name) {
    struct symbol *symbol = NULL;
    for (; scope && !symbol; scope = scope->outer) symbol = g_hash_table_lookup(scope->symbols, name);
    return symbol;
}

void require(struct loader *loader, unsigned version, unsigned target, const char *what) {
    if (loader->version < version) REJECT(loader, "%s needs .version %u.%u", what, version / 10, version % 10);
    if (loader->target < target) REJECT(loader, "%s needs .target sm_%u", what, target);
}
