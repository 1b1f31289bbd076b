#include "link/finish.h"

#include <llvm-c/Linker.h>

#include "ir/native.h"
#include "ir/passes.h"
#include "kernel/descriptors.h"
#include "kernel/device_module.h"
#include "link/cache.h"
#include "link/fingerprint.h"
#include "link/launchers.h"
#include "link/merge.h"
#include "link/redirections.h"
#include "targets/target.h"
#include "translate.h"

struct finisher {
    const char *folder;
    LLVMModuleRef host; // of the launchers
    struct cache cache;
    GHashTable *settings; // by kernel
    GHashTable *images;   // by kernel, a declaration in `host`
    GPtrArray *objects;
};

// A kernel is compiled as its own file's command said.
static struct settings *settings_of(const struct unit *unit, const struct settings *given) {
    struct settings *settings = g_memdup2(given, sizeof *given);
    settings->warp_size = (unsigned)unit->header.warp_size;
    settings->widest_cpu_isa = (enum hd_cpu_isa)unit->header.widest_cpu_isa;
    settings->debug = (enum debug_level)unit->header.debug;
    settings->targets = choose_targets(unit->targets->str, "an object's --hd-targets", settings);
    return settings;
}

static bool generate(struct kernel *kernel, LLVMModuleRef device, struct settings settings, const char *symbol,
                     const char *path) {
    g_autofree char *file = g_path_get_basename(kernel->place.file);
    g_autofree char *stem = g_strdup_printf("%s.%u", file, kernel->place.line);
    if (settings.stem) settings.stem = stem;
    g_autoptr(GPtrArray) kernels = list_new();
    list_add(kernels, kernel);
    LLVMModuleRef host = new_module_like(device), native = NULL;
    struct extraction extraction = {.kernels = kernels, .device = device};
    g_autoptr(GPtrArray) target_codes = run_targets(host, &extraction, &settings, symbol, &native);
    if (!target_codes) return false;
    LLVMValueRef images = describe_images(host, 0, target_codes);
    ir_rename(images, symbol);
    LLVMSetLinkage(images, LLVMExternalLinkage);
    LLVMSetVisibility(images, LLVMHiddenVisibility);
    if (native) ir_save(native, settings.stem, "cpu");
    if (native) LLVMLinkModules2(host, native);
    bool is_written = ir_emit(host, path, LLVMObjectFile);
    LLVMDisposeModule(host);
    return is_written;
}

static void finish_one(struct finisher *finisher, struct kernel *kernel, LLVMModuleRef device) {
    const struct settings *settings = map_get(finisher->settings, kernel);
    g_autofree char *fingerprint = fingerprint_kernel(kernel, device, settings);
    g_autofree char *symbol = g_strconcat("hd.images.", fingerprint, NULL);
    LLVMValueRef images = LLVMGetNamedGlobal(finisher->host, symbol);
    if (!images) {
        images = LLVMAddGlobal(finisher->host, ir_int(64), symbol);
        LLVMSetVisibility(images, LLVMHiddenVisibility);
        char *path = g_strdup_printf("%s/%s.o", finisher->folder, fingerprint);
        list_add(finisher->objects, path);
        bool shows_work = settings->report || settings->stem;
        if ((shows_work || !fetch_from_cache(&finisher->cache, fingerprint, path)) &&
            generate(kernel, device, *settings, symbol, path))
            store_in_cache(&finisher->cache, fingerprint, path);
    }
    map_put(finisher->images, kernel, images);
}

// Each kernel gets a module of its own. Copying by halves keeps that from taking quadratic time.
static void finish_range(struct finisher *finisher, struct kernel **kernels, unsigned count, LLVMModuleRef device) {
    g_autoptr(GPtrArray) range = list_new();
    for (unsigned k = 0; k < count; k++) list_add(range, kernels[k]);
    g_autoptr(GPtrArray) parts = all_parts(range, device);
    keep_only(device, parts);
    if (count == 1) {
        if (!error_count()) finish_one(finisher, kernels[0], device);
        LLVMDisposeModule(device);
        return;
    }
    finish_range(finisher, kernels, count / 2, LLVMCloneModule(device));
    finish_range(finisher, kernels + count / 2, count - count / 2, device);
}

// The object's host code came from another run of the passes, perhaps those of an earlier release.
static void check_terms(const struct unit *unit, const struct kernel *kernel) {
    const char *recorded = map_get(unit->deferred, GSIZE_TO_POINTER(kernel->number)), *found = launcher_terms(kernel);
    if (recorded == found) return;
    error_at(kernel->place, "this kernel's object launches it with '%s', but its code takes '%s'", recorded, found);
    remedy("compile that file again with the hdcc that links it");
}

static void describe_unit(const struct finisher *finisher, const struct loaded_unit *loaded) {
    g_autoptr(GPtrArray) descriptors = list_new();
    each(struct kernel *, kernel, loaded->kernels) {
        const struct settings *settings = map_get(finisher->settings, kernel);
        if (!settings) continue;
        check_terms(loaded->unit, kernel);
        list_add(descriptors,
                 describe_kernel(finisher->host, kernel, map_get(finisher->images, kernel), settings->targets->len));
        define_launcher(finisher->host, launcher_name(loaded->unit->id, kernel->number), kernel,
                        list_last(descriptors));
    }
    if (descriptors->len) register_kernels(finisher->host, descriptors, (unsigned)loaded->unit->header.warp_size);
}

GPtrArray *finish_kernels(const struct gathering *gathering, const struct settings *settings, bool is_shared_library,
                          const char *folder) {
    g_autoptr(GPtrArray) interposable = is_shared_library ? interposable_functions(gathering) : list_new();
    struct extraction extraction = {.kernels = list_new(), .device = merge_units(gathering), .taken = gathering->taken};
    struct finisher finisher = {folder, new_module_like(extraction.device), {0}, map_new(), map_new(), list_new()};
    struct settings common = *settings;
    common.debug = DEBUG_NONE;
    g_autoptr(GPtrArray) deferred = list_new();
    each(struct loaded_unit *, loaded, gathering->units) {
        struct settings *own = loaded->kernels->len ? settings_of(loaded->unit, settings) : NULL;
        if (own) common.debug = MAX(common.debug, own->debug);
        each(struct kernel *, kernel, loaded->kernels) {
            list_add(extraction.kernels, kernel);
            if (!is_deferred_in(loaded->unit, kernel)) continue;
            list_add(deferred, kernel);
            map_put(finisher.settings, kernel, own);
        }
    }
    if (error_count() || !build_device_module(finisher.host, &common, &extraction) || !folder) return NULL;
    finisher.cache = open_cache(settings);
    finish_range(&finisher, (struct kernel **)deferred->pdata, deferred->len, extraction.device);
    close_cache(&finisher.cache);
    if (error_count()) return NULL;
    each(struct loaded_unit *, loaded, gathering->units) describe_unit(&finisher, loaded);
    if (error_count()) return NULL;
    watch_for_interposition(finisher.host, interposable);
    list_add(finisher.objects, g_build_filename(folder, "hd.launchers.o", NULL));
    return emit_launchers(finisher.host, list_last(finisher.objects)) ? finisher.objects : NULL;
}
