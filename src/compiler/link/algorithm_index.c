#include "link/algorithm_index.h"

#include <llvm-c/BitWriter.h>

#include "link/unit.h"
#include "targets/target.h"

#define DEFINES "defines"
#define CALLS "calls"
#define TARGETS "targets"
#define DIGEST "digest"

static void set_list(GKeyFile *entry, const struct settings *settings, const char *key, const GPtrArray *names) {
    g_autofree char *source = g_path_get_basename(settings->algorithm_stem);
    g_key_file_set_string_list(entry, source, key, (const char *const *)names->pdata, names->len);
}

GKeyFile *begin_index_entry(LLVMModuleRef host, const struct settings *settings) {
    g_autofree char *path = g_strconcat(settings->algorithm_stem, ".bc", NULL);
    if (LLVMWriteBitcodeToFile(host, path)) error_at(NOWHERE, "cannot write '%s'", path);
    // GKeyFile takes no null array, which is what an empty list without room has.
    g_autoptr(GPtrArray) defined = g_ptr_array_sized_new(1), called = g_ptr_array_sized_new(1);
    ir_foreach_function(function, host)
        if (!has_local_linkage(function)) list_add(LLVMIsDeclaration(function) ? called : defined, ir_name(function));
    g_autoptr(GPtrArray) targets = target_names(settings);
    GKeyFile *entry = g_key_file_new();
    set_list(entry, settings, DEFINES, defined);
    set_list(entry, settings, CALLS, called);
    if (targets->len) set_list(entry, settings, TARGETS, targets);
    return entry;
}

void finish_index_entry(GKeyFile *entry, const char *digest, const struct settings *settings) {
    g_autofree char *source = g_path_get_basename(settings->algorithm_stem);
    g_autofree char *path = g_strconcat(settings->algorithm_stem, ".index", NULL);
    g_autoptr(GError) error = NULL;
    if (digest) g_key_file_set_string(entry, source, DIGEST, digest);
    if (!g_key_file_save_to_file(entry, path, &error)) error_at(NOWHERE, "%s", error->message);
}

static char **list_of(GKeyFile *index, const char *source, const char *key) {
    char **names = g_key_file_get_string_list(index, source, key, NULL, NULL);
    return names ? names : g_new0(char *, 1);
}

// As the linker takes the members of an archive.
static GPtrArray *reached_sources(GKeyFile *index, GHashTable *symbols) {
    GPtrArray *reached = list_new();
    g_autoptr(GHashTable) definers = map_new();
    g_auto(GStrv) sources = g_key_file_get_groups(index, NULL);
    for (char **source = sources; *source; source++) {
        g_auto(GStrv) defined = list_of(index, *source, DEFINES);
        for (char **name = defined; *name; name++) {
            map_put(definers, g_intern_string(*name), (void *)g_intern_string(*source));
            if (set_has(symbols, g_intern_string(*name))) list_add_once(reached, g_intern_string(*source));
        }
    }
    each(const char *, source, reached) {
        g_auto(GStrv) called = list_of(index, source, CALLS);
        for (char **name = called; *name; name++) {
            const char *definer = map_get(definers, g_intern_string(*name));
            if (definer) list_add_once(reached, definer);
        }
    }
    return reached;
}

// Interned, and without repeats.
static GPtrArray *targets_with_chips(const char *targets) {
    g_auto(GStrv) all = g_strsplit(targets, ",", -1);
    GPtrArray *chosen = list_new();
    for (char **target = all; *target; target++)
        if (names_a_chip(*target)) list_add_once(chosen, g_intern_string(*target));
    return chosen;
}

static void free_source(void *item) {
    struct lacking_source *source = item;
    g_free(source->path);
    g_free(source->digest);
    g_free(source);
}

GPtrArray *lacking_sources(GHashTable *symbols, const char *targets, const struct settings *settings, GError **error) {
    g_autofree char *path = g_build_filename(settings->library_directory, "algorithms", "index", NULL);
    g_autoptr(GKeyFile) index = g_key_file_new();
    if (!g_key_file_load_from_file(index, path, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "cannot read '%s': ", path);
        return NULL;
    }
    GPtrArray *sources = g_ptr_array_new_with_free_func(free_source);
    g_autoptr(GPtrArray) reached = reached_sources(index, symbols), wanted = targets_with_chips(targets);
    each(const char *, name, reached) {
        if (!g_key_file_has_key(index, name, DIGEST, NULL)) continue;
        g_auto(GStrv) present = list_of(index, name, TARGETS);
        each(const char *, target, wanted) {
            if (g_strv_contains((const char *const *)present, target)) continue;
            struct lacking_source source = {g_strdup_printf("%s/algorithms/%s.bc", settings->library_directory, name),
                                            g_key_file_get_string(index, name, DIGEST, NULL), target};
            list_add(sources, g_memdup2(&source, sizeof source));
        }
    }
    return sources;
}
