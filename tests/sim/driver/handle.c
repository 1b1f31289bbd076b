#include "handle.h"

struct entry {
    enum handle_kind kind;
    struct context *context;
    void *object;
    GDestroyNotify release;
};

static void free_entry(void *data) {
    struct entry *entry = data;
    if (entry->release) entry->release(entry->object);
    g_free(entry);
}

static GHashTable *entries(void) {
    static GHashTable *table;
    if (!table) table = g_hash_table_new_full(NULL, NULL, NULL, free_entry);
    return table;
}

void *open_handle(enum handle_kind kind, struct context *context, void *object, GDestroyNotify release) {
    // Wider than 32 bits, to catch a declaration that cuts it short.
    static size_t last = 0x5100000000;
    void *handle = GSIZE_TO_POINTER(last += 16);
    struct entry entry = {kind, context, object, release};
    g_hash_table_insert(entries(), handle, g_memdup2(&entry, sizeof entry));
    return handle;
}

void *object_of(enum handle_kind kind, const void *handle) {
    struct entry *entry = g_hash_table_lookup(entries(), handle);
    return entry && entry->kind == kind ? entry->object : NULL;
}

void close_handle(const void *handle) { g_hash_table_remove(entries(), handle); }

static gboolean belongs_to(G_GNUC_UNUSED void *handle, void *entry, void *context) {
    return ((struct entry *)entry)->context == context;
}

void close_handles_of(const struct context *context) {
    g_hash_table_foreach_remove(entries(), belongs_to, (void *)context);
}
