#define _GNU_SOURCE
#include "link/cache.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <utime.h>

#include "ir/ir.h"

#define ENTRY_SUFFIX ".kernel"

enum { CACHE_LIMIT = 256 << 20, DIGEST_DIGITS = 64 };

static void add_file(GChecksum *digest, const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (file)
        g_checksum_update(digest, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
}

static int by_name(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static GPtrArray *files_in(const char *folder, const char *pattern) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (has_match(pattern, name)) list_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_name);
    return paths;
}

// LLVM is too large to read at every link, so its size and time stand for it.
static char *digest_of_build(const struct settings *settings) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    add_file(digest, "/proc/self/exe");
    g_autoptr(GPtrArray) libraries = files_in(settings->library_directory, "\\.bc$");
    each(const char *, path, libraries) add_file(digest, path);
    Dl_info llvm;
    GStatBuf status = {0};
    if (dladdr(dlsym(RTLD_NEXT, "LLVMContextCreate"), &llvm)) g_stat(llvm.dli_fname, &status);
    int64_t stamp[] = {status.st_size, status.st_mtime};
    g_checksum_update(digest, (const guchar *)stamp, sizeof stamp);
    return g_strdup(g_checksum_get_string(digest));
}

struct cache open_cache(const struct settings *settings) {
    g_autofree char *given = g_strstrip(g_strdup(g_getenv("HEDDLE_CACHE") ? g_getenv("HEDDLE_CACHE") : ""));
    // An empty HOME would put it in the working directory.
    if (*given ? g_ascii_strcasecmp(given, "off") == 0 : !g_path_is_absolute(g_get_user_cache_dir()))
        return (struct cache){0};
    return (struct cache){*given ? g_strdup(given) : g_build_filename(g_get_user_cache_dir(), "heddle", NULL),
                          digest_of_build(settings), false};
}

static char *entry_path(const struct cache *cache, const char *fingerprint) {
    return g_strdup_printf("%s/%s-%s" ENTRY_SUFFIX, cache->folder, cache->build, fingerprint);
}

// An entry starts with a digest of its fingerprint and its object, so one that is damaged is never taken.
static char *seal(const char *fingerprint, const char *object, size_t bytes) {
    return g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)fingerprint, strlen(fingerprint),
                                   (const guchar *)object, bytes);
}

bool fetch_from_cache(const struct cache *cache, const char *fingerprint, const char *path) {
    if (!cache->folder) return false;
    g_autofree char *entry = entry_path(cache, fingerprint), *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(entry, &bytes, &size, NULL) || size < DIGEST_DIGITS) return false;
    g_autofree char *digest = seal(fingerprint, bytes + DIGEST_DIGITS, size - DIGEST_DIGITS);
    if (memcmp(digest, bytes, DIGEST_DIGITS) != 0) return false;
    g_utime(entry, NULL);
    return g_file_set_contents_full(path, bytes + DIGEST_DIGITS, (gssize)(size - DIGEST_DIGITS),
                                    G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

// The entry appears by a rename, so other links see all of it or nothing.
void store_in_cache(struct cache *cache, const char *fingerprint, const char *path) {
    g_autofree char *object = NULL;
    gsize size;
    if (!cache->folder || g_mkdir_with_parents(cache->folder, 0700) || !g_file_get_contents(path, &object, &size, NULL))
        return;
    g_autofree char *entry = entry_path(cache, fingerprint), *digest = seal(fingerprint, object, size);
    g_autoptr(GString) bytes = g_string_append_len(g_string_new(digest), object, (gssize)size);
    cache->has_grown |=
        g_file_set_contents_full(entry, bytes->str, (gssize)bytes->len, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
}

struct entry {
    const char *path;
    int64_t bytes, time;
};

static int newest_first(const void *a, const void *b) {
    int64_t x = ((const struct entry *)a)->time, y = ((const struct entry *)b)->time;
    return (x < y) - (x > y);
}

// The pattern also takes what an interrupted write left, and nothing that is not hdcc's.
static void trim(const char *folder) {
    g_autoptr(GPtrArray) paths = files_in(folder, "^[0-9a-f]{32}-[0-9a-f]{32}\\" ENTRY_SUFFIX);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
    each(const char *, path, paths) {
        GStatBuf status;
        if (!g_stat(path, &status))
            g_array_append_vals(entries, &(struct entry){path, status.st_size, status.st_mtime}, 1);
    }
    g_array_sort(entries, newest_first);
    int64_t total = 0;
    for (unsigned k = 0; k < entries->len; k++) {
        total += g_array_index(entries, struct entry, k).bytes;
        if (total > CACHE_LIMIT) g_unlink(g_array_index(entries, struct entry, k).path);
    }
}

void close_cache(struct cache *cache) {
    if (cache->has_grown) trim(cache->folder);
    g_free(cache->folder);
    g_free(cache->build);
}
