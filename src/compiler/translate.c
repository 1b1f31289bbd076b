#include "translate.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>

#include "ir/lifetimes.h"
#include "ir/native.h"
#include "ir/passes.h"
#include "kernel/descriptors.h"
#include "kernel/extract.h"
#include "kernel/host.h"
#include "kernel/report.h"
#include "kernel/verify.h"
#include "link/algorithm_index.h"
#include "link/algorithms.h"
#include "link/embed.h"
#include "targets/target.h"

static bool run_target(const struct target *target, struct target_job *job, LLVMModuleRef *native) {
    g_autofree char *file = g_strconcat(target->name, ".bc", NULL);
    g_autofree char *library = g_build_filename(job->settings->library_directory, file, NULL);
    if (!ir_link_library(job->device, library) || !check_primitives(target, job->device)) return false;
    target->generate(job);
    if (job->native && *native) LLVMLinkModules2(*native, job->native);
    else if (job->native) *native = job->native;
    return !error_count();
}

GPtrArray *run_targets(LLVMModuleRef host, const struct extraction *extraction, const struct settings *settings,
                       const char *unique, LLVMModuleRef *native) {
    if (settings->report)
        each(struct kernel *, kernel, extraction->kernels) report_kernel(kernel);
    g_autoptr(GHashTable) with_variables = map_new();
    each(const struct target *, target, settings->targets)
        if (target->needs_variables) map_put(with_variables, target, LLVMCloneModule(extraction->device));
    ir_run_passes(extraction->device, "strip-nonlinetable-debuginfo", NULL);
    ir_save(extraction->device, settings->stem, "kernels");
    g_autoptr(GPtrArray) target_codes = g_ptr_array_new_with_free_func(g_free);
    each(const struct target *, target, settings->targets) {
        LLVMModuleRef device =
            target->needs_variables ? map_get(with_variables, target) : LLVMCloneModule(extraction->device);
        struct target_job job = {settings, extraction->kernels, host, device, unique, list_new(), NULL};
        if (!run_target(target, &job, native)) return NULL;
        list_add(target_codes, g_memdup2(&(struct target_code){target->name, job.codes}, sizeof(struct target_code)));
    }
    return g_steal_pointer(&target_codes);
}

static bool compile_kernels(LLVMModuleRef host, const struct extraction *extraction, const struct settings *settings,
                            const char *unique, LLVMModuleRef *native) {
    g_autoptr(GPtrArray) target_codes = run_targets(host, extraction, settings, unique, native);
    if (!target_codes) return false;
    g_autoptr(GPtrArray) descriptors = list_new();
    each(struct kernel *, kernel, extraction->kernels) {
        if (settings->is_own_library) kernel->algorithm = algorithm_name(kernel, unique);
        LLVMValueRef images = describe_images(host, descriptors->len, target_codes);
        list_add(descriptors, describe_kernel(host, kernel, images, target_codes->len));
        launch_instead(kernel, list_last(descriptors));
    }
    if (!settings->is_own_library) register_kernels(host, descriptors, settings->warp_size);
    return true;
}

static bool check_architecture(LLVMModuleRef host, GPtrArray *kernels) {
    if (!kernels->len || ir_is_native(host)) return true;
    error_at(((const struct kernel *)kernels->pdata[0])->place, "hdcc cannot compile kernels for %s",
             LLVMGetTarget(host));
    remedy("compile for x86-64 or AArch64, or with -DHEDDLE_SERIAL");
    return false;
}

static bool has_shared_variables(LLVMModuleRef host) {
    ir_foreach_global(global, host)
        if (is_shared_variable(global)) return true;
    return false;
}

static bool replace_kernels(LLVMModuleRef host, const struct settings *settings, const char *unique,
                            Embedding *embedding, struct extraction *extraction, LLVMModuleRef *native) {
    if (!extract_kernels(host, settings, extraction) || !check_architecture(host, extraction->kernels) ||
        !check_architecture(host, extraction->deferred))
        return false;
    if (extraction->kernels->len && embedding)
        note_library_calls(embedding, extraction->device, ((struct kernel *)extraction->kernels->pdata[0])->place.file);
    if (extraction->kernels->len && !compile_kernels(host, extraction, settings, unique, native)) return false;
    each(struct kernel *, kernel, extraction->deferred) {
        if (!embedding) internal_error("a kernel of Heddle's own library needs another file");
        if (settings->report)
            remark_at(kernel->place, "this kernel needs other files, so --hd-report describes it at the link");
        launch_instead(kernel, add_launcher(embedding, kernel));
    }
    finish_host_module(host);
    each(const struct target *, target, settings->targets)
        if (target->adapt_host) target->adapt_host(host);
    return true;
}

bool translate(LLVMModuleRef host, const struct settings *settings, const char *unique, LLVMModuleRef *native) {
    struct extraction extraction = {.kernels = list_new(), .deferred = list_new(), .needed = list_new()};
    *native = NULL;
    ir_save(host, settings->stem, "raw");
    g_autoptr(Embedding) embedding =
        ir_is_native(host) && !settings->is_own_library ? begin_embedding(host, settings) : NULL;
    g_autoptr(GKeyFile) index_entry = settings->algorithm_stem ? begin_index_entry(host, settings) : NULL;
    if ((unique || has_shared_variables(host)) &&
        !replace_kernels(host, settings, unique, embedding, &extraction, native))
        return false;
    if (index_entry) finish_index_entry(index_entry, extraction.kernels->len ? unique : NULL, settings);
    if (embedding && calls_lacking_algorithm(host, settings)) refuse_other_linkers(embedding);
    if (settings->marks_lifetimes)
        ir_foreach_function(function, host) ir_mark_lifetimes(function);
    if (settings->debug == DEBUG_NONE) LLVMStripModuleDebugInfo(host);
    if (settings->debug == DEBUG_LINES) ir_run_passes(host, "strip-nonlinetable-debuginfo", NULL);
    ir_save(host, settings->stem, "host");
    if (*native) ir_save(*native, settings->stem, "cpu");
    if (extraction.kernels->len || extraction.deferred->len) ir_verify(host, "outlining");
    if (embedding) finish_embedding(embedding, extraction.needed);
    return !error_count();
}
