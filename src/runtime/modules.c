#include "modules.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "process.h"
#include "queues.h"
#include "tables.h"

struct registration {
    const struct hd_module *module;
    struct registration *next;
};

// Copies of algorithms are kept apart, since they must not sway the program's device or warp size.
static struct registration *registrations, *algorithms;
static atomic_int common_warp_size;

bool check_version(uint64_t version, struct problem *problem) {
    if (version == HD_DESCRIPTOR_VERSION) return true;
    return fail(problem, HD_ERROR_NO_CODE,
                "a kernel has descriptor version %" PRIu64 ", and this runtime reads version %d; "
                "use the libheddle that came with the hdcc that compiled it",
                version, HD_DESCRIPTOR_VERSION);
}

const void *code_for(const struct hd_kernel *kernel, const char *backend) {
    for (uint64_t k = 0; k < kernel->image_count; k++)
        if (strcmp(kernel->images[k].target, backend) == 0) return kernel->images[k].code;
    return NULL;
}

static const void *code_to_run(const struct hd_kernel *kernel, const hd_device *device) {
    const void *code = code_for(kernel, device->properties.backend);
    return code && (!device->backend->can_run || device->backend->can_run(device, code)) ? code : NULL;
}

static bool refuse_without_code(const struct hd_kernel *kernel, const hd_device *device, struct problem *problem) {
    const char *backend = device->properties.backend;
    char target[64];
    (void)snprintf(target, sizeof target, device->chip ? "%s:%s" : "%s", backend, device->chip);
    if (kernel->algorithm && device->chip)
        return fail(problem, HD_ERROR_NO_CODE,
                    "this algorithm has no code for the %s device; link again with hdcc, and %s in --hd-targets",
                    target, target);
    if (kernel->algorithm)
        return fail(problem, HD_ERROR_NO_CODE,
                    "this Heddle's algorithms have no code for the %s device; build Heddle again with %s in CMake's "
                    "HEDDLE_TARGETS",
                    target, target);
    return fail(problem, HD_ERROR_NO_CODE, "this kernel has no code for the %s device; add %s to --hd-targets", target,
                target);
}

// The oldest, which is the least likely to be unloaded.
static const struct hd_kernel *copy_of_algorithm(const char *name, const hd_device *device) {
    const struct hd_kernel *copy = NULL;
    lock(LOCK_STATE);
    for (const struct registration *entry = algorithms; entry; entry = entry->next)
        for (uint64_t k = 0; k < entry->module->kernel_count; k++) {
            const struct hd_kernel *kernel = entry->module->kernels[k];
            if (strcmp(kernel->algorithm, name) == 0 && code_to_run(kernel, device)) copy = kernel;
        }
    unlock(LOCK_STATE);
    return copy;
}

bool choose_code(struct launch *launch, const hd_device *device, struct problem *problem) {
    const struct hd_kernel *kernel = launch->kernel;
    launch->code = code_to_run(kernel, device);
    if (launch->code) return true;
    const struct hd_kernel *copy = kernel->algorithm ? copy_of_algorithm(kernel->algorithm, device) : NULL;
    if (!copy) return refuse_without_code(kernel, device, problem);
    launch->kernel = copy;
    launch->code = code_to_run(copy, device);
    return true;
}

bool program_has_code_for(const char *backend, const hd_device *device) {
    bool found = false;
    lock(LOCK_STATE);
    for (const struct registration *entry = registrations; entry && !found; entry = entry->next)
        for (uint64_t k = 0; k < entry->module->kernel_count && !found; k++)
            found = device ? code_to_run(entry->module->kernels[k], device) != NULL
                           : code_for(entry->module->kernels[k], backend) != NULL;
    unlock(LOCK_STATE);
    return found;
}

int pinned_warp_size(void) { return common_warp_size; }

static void update_common_warp_size(void) {
    uint64_t common = registrations ? registrations->module->warp_size : 0;
    for (const struct registration *entry = registrations; entry && common; entry = entry->next)
        if (entry->module->warp_size != common) common = 0;
    common_warp_size = (int)common;
}

static struct registration **list_for(const struct hd_module *module) {
    bool is_known = module->version == HD_DESCRIPTOR_VERSION;
    return is_known && module->kernel_count && module->kernels[0]->algorithm ? &algorithms : &registrations;
}

static bool add_module(const struct hd_module *module, struct problem *problem) {
    struct registration *entry = malloc(sizeof *entry);
    if (!entry) return fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    lock(LOCK_STATE);
    *entry = (struct registration){module, *list_for(module)};
    *list_for(module) = entry;
    update_common_warp_size();
    unlock(LOCK_STATE);
    return true;
}

void hd_impl_register(const struct hd_module *module) {
    struct problem problem;
    if (!check_version(module->version, &problem) || !add_module(module, &problem)) report(&problem, NOWHERE);
}

void hd_impl_unregister(const struct hd_module *module) {
    // Its code and names are about to be unmapped.
    finish_deferred_work();
    for (const struct backend_entry *entry = backend_table; entry->name; entry++)
        if (entry->backend && entry->backend->forget && module->version == HD_DESCRIPTOR_VERSION)
            entry->backend->forget(module);
    for (uint64_t k = 0; module->version == HD_DESCRIPTOR_VERSION && k < module->kernel_count; k++)
        if (module->kernels[k]->tables) forget_tables(module->kernels[k]->tables);

    lock(LOCK_STATE);
    struct registration **link = list_for(module);
    while (*link && (*link)->module != module) link = &(*link)->next;
    struct registration *entry = *link;
    if (entry) *link = entry->next;
    update_common_warp_size();
    unlock(LOCK_STATE);
    free(entry);
}
