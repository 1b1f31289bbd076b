// Short names for the two GLib containers that the compiler uses. Maps are never iterated: their order depends on
// addresses, and the same input must give the same output.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Visits a list's items in order, including any that the loop appends. `break` and `continue` work as usual.
#define each(type, item, list)                                                                                         \
    for (guint item##_at = 0, item##_done = 0; !item##_done && item##_at < (list)->len; item##_at++)                   \
        for (type item = (item##_done = 1, (list)->pdata[item##_at]); item##_done; item##_done = 0)

static inline GPtrArray *list_new(void) { return g_ptr_array_new(); }
static inline void list_add(GPtrArray *list, const void *item) { g_ptr_array_add(list, (void *)item); }
static inline bool list_has(GPtrArray *list, const void *item) { return g_ptr_array_find(list, item, NULL); }
static inline void *list_last(const GPtrArray *list) { return list->len ? list->pdata[list->len - 1] : NULL; }
static inline void *list_pop(GPtrArray *list) { return g_ptr_array_steal_index(list, list->len - 1); }

static inline void list_add_once(GPtrArray *list, const void *item) {
    if (!list_has(list, item)) list_add(list, item);
}

static inline GHashTable *map_new(void) { return g_hash_table_new(NULL, NULL); }
static inline GHashTable *map_new_owning(GDestroyNotify free_value) {
    return g_hash_table_new_full(NULL, NULL, NULL, free_value);
}
static inline void *map_get(GHashTable *map, const void *key) { return g_hash_table_lookup(map, key); }
static inline void map_put(GHashTable *map, const void *key, void *value) {
    g_hash_table_insert(map, (void *)key, value);
}

// A map used as a set. set_add is true if the item is new.
static inline bool set_has(GHashTable *set, const void *item) { return g_hash_table_contains(set, item); }
static inline bool set_add(GHashTable *set, const void *item) { return g_hash_table_add(set, (void *)item); }

// `words` has a space before and after each word.
static inline bool word_in(const char *words, const char *word) {
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(words, spaced) != NULL;
}

// `pattern` is a literal regular expression, which is compiled once. The text may be any bytes.
static inline bool has_match(const char *pattern, const char *text) {
    static GHashTable *compiled;
    if (!compiled) compiled = map_new();
    if (!set_has(compiled, pattern)) map_put(compiled, pattern, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
    return g_regex_match(map_get(compiled, pattern), text, 0, NULL);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}
