#include "link/algorithms.h"

#include "ir/native.h"
#include "ir/passes.h"
#include "kernel/descriptors.h"
#include "link/algorithm_index.h"
#include "link/cache.h"
#include "link/merge.h"
#include "targets/target.h"
#include "translate.h"

// Another version may lay out the arguments of the same source differently.
const char *algorithm_name(const struct kernel *kernel, const char *digest) {
    g_autofree char *name = g_strdup_printf("%s.%u." HEDDLE_VERSION, digest, kernel->number);
    return g_intern_string(name);
}

bool calls_lacking_algorithm(LLVMModuleRef host, const struct settings *settings) {
    if (!settings->chips->len) return false;
    g_autoptr(GHashTable) called = map_new();
    ir_foreach_function(function, host)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function))
            set_add(called, g_intern_string(ir_name(function)));
    g_autofree char *targets = target_list(settings);
    // While Heddle is being built, there may be no index yet.
    g_autoptr(GPtrArray) sources = lacking_sources(called, targets, settings, NULL);
    return sources && sources->len;
}

// The library's own settings, whatever the link's command says.
static struct settings settings_for(const struct lacking_source *source, const struct settings *given) {
    struct settings settings = {.library_directory = given->library_directory, .find_lld = given->find_lld};
    settings.targets = choose_targets(source->target, "an object's --hd-targets", &settings);
    if (settings.targets) drop_required_targets(settings.targets);
    return settings;
}

static bool generate(const struct lacking_source *source, const struct settings *given, const char *path) {
    struct settings settings = settings_for(source, given);
    LLVMModuleRef raw = settings.targets ? ir_read(source->path) : NULL, native = NULL;
    struct extraction extraction;
    if (!raw || !extract_kernels(raw, &settings, &extraction)) return false;
    LLVMModuleRef host = new_module_like(raw);
    g_autoptr(GPtrArray) target_codes = run_targets(host, &extraction, &settings, source->digest, &native);
    if (!target_codes) return false;
    g_autoptr(GPtrArray) descriptors = list_new();
    each(struct kernel *, kernel, extraction.kernels) {
        kernel->algorithm = algorithm_name(kernel, source->digest);
        LLVMValueRef images = describe_images(host, descriptors->len, target_codes);
        list_add(descriptors, describe_kernel(host, kernel, images, target_codes->len));
    }
    register_kernels(host, descriptors, 0);
    return ir_emit(host, path, LLVMObjectFile);
}

bool complete_algorithms(GHashTable *symbols, const char *targets, const struct settings *settings, const char *folder,
                         GPtrArray *objects) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sources = lacking_sources(symbols, targets, settings, &error);
    if (!sources) error_at(NOWHERE, "%s", error->message);
    if (!sources || !sources->len) return sources != NULL;
    struct cache cache = open_cache(settings);
    each(const struct lacking_source *, source, sources) {
        g_autofree char *key = g_strjoin(" ", source->digest, source->target, NULL);
        g_autofree char *fingerprint = g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1);
        char *path = g_strdup_printf("%s/%s.o", folder, fingerprint);
        list_add(objects, path);
        if (fetch_from_cache(&cache, fingerprint, path)) continue;
        if (!generate(source, settings, path)) break;
        store_in_cache(&cache, fingerprint, path);
    }
    close_cache(&cache);
    return !error_count();
}
