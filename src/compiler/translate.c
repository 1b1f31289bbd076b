#include "translate.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>

#include "ir/native.h"
#include "ir/passes.h"
#include "kernel/descriptors.h"
#include "kernel/extract.h"
#include "kernel/host.h"
#include "kernel/report.h"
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

static bool compile_kernels(LLVMModuleRef host, const struct extraction *extraction, const struct settings *settings,
                            const char *unique, LLVMModuleRef *native) {
    const struct kernel *first = extraction->kernels->pdata[0];
    if (!ir_is_native(host)) {
        error_at(first->place, "hdcc cannot compile kernels for %s", LLVMGetTarget(host));
        remedy("compile for x86-64 or AArch64, or with -DHEDDLE_SERIAL");
        return false;
    }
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
        if (!run_target(target, &job, native)) return false;
        list_add(target_codes, g_memdup2(&(struct target_code){target->name, job.codes}, sizeof(struct target_code)));
    }
    g_autoptr(GPtrArray) descriptors = describe_kernels(host, extraction->kernels, target_codes, settings);
    for (unsigned k = 0; k < descriptors->len; k++)
        launch_instead(extraction->kernels->pdata[k], descriptors->pdata[k]);
    return true;
}

bool translate(LLVMModuleRef host, const struct settings *settings, const char *unique, LLVMModuleRef *native) {
    struct extraction extraction;
    *native = NULL;
    ir_save(host, settings->stem, "raw");
    if (!extract_kernels(host, settings, &extraction)) return false;
    if (extraction.kernels->len && !compile_kernels(host, &extraction, settings, unique, native)) return false;
    finish_host_module(host);
    each(const struct target *, target, settings->targets)
        if (target->adapt_host) target->adapt_host(host);
    if (settings->debug == DEBUG_NONE) LLVMStripModuleDebugInfo(host);
    if (settings->debug == DEBUG_LINES) ir_run_passes(host, "strip-nonlinetable-debuginfo", NULL);
    ir_save(host, settings->stem, "host");
    if (*native) ir_save(*native, settings->stem, "cpu");
    if (extraction.kernels->len) ir_verify(host, "outlining");
    return !error_count();
}
