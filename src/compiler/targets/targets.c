#include "targets/target.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/check/check.h"
#include "targets/cpu/cpu.h"
#include "targets/cuda/cuda.h"
#include "targets/hip/hip.h"
#include "targets/opencl/opencl.h"

const struct target *const known_targets[] = {&cpu_target,    &cuda_target,  &hip_target,
                                              &opencl_target, &check_target, NULL};

// Looks at what comes before any colon.
static const struct target *find_target(const char *name) {
    g_autofree char *stem = g_strchomp(g_strndup(name, strcspn(name, ":")));
    for (const struct target *const *target = known_targets; *target; target++)
        if (g_ascii_strcasecmp((*target)->name, (*target)->chips ? stem : name) == 0) return *target;
    return NULL;
}

static void refuse_name(const char *name, const char *origin) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (const struct target *const *target = known_targets; *target; target++)
        g_string_append_printf(known, "%s%s%s", known->len ? ", " : "", (*target)->name,
                               (*target)->chips ? ":ARCH" : "");
    error_at(NOWHERE, "%s: unknown target '%s'; the names are %s", origin, name, known->str);
}

static void choose_chip(const struct target *target, char *name, const char *origin, struct settings *settings) {
    const char *wanted = strchr(name, ':') ? g_strchug(strchr(name, ':') + 1) : "";
    g_autoptr(GString) known = g_string_new(NULL);
    const struct chip *chip = target->chips;
    for (; chip->name && g_ascii_strcasecmp(chip->name, wanted) != 0; chip++)
        g_string_append_printf(known, " %s", chip->name);
    if (!chip->name) {
        error_at(NOWHERE, "%s: '%s' names no chip that hdcc knows; write %s:ARCH with one of these:%s", origin, name,
                 target->name, known->str);
        remedy("heddle-info prints the chips of a machine's GPUs");
    } else if (settings->warp_size && !(chip->warp_sizes & settings->warp_size))
        error_at(NOWHERE, "%s: the target '%s:%s' cannot give a warp size of %u", origin, target->name, chip->name,
                 settings->warp_size);
    else list_add_once(settings->chips, chip);
}

bool has_chip(const struct target *target, const struct chip *chip) {
    for (const struct chip *own = target->chips; own && own->name; own++)
        if (own == chip) return true;
    return false;
}

GPtrArray *target_names(const struct settings *settings) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    each(const struct target *, target, settings->targets) {
        if (!target->chips) list_add(names, g_strdup(target->name));
        each(const struct chip *, chip, settings->chips)
            if (has_chip(target, chip)) list_add(names, g_strconcat(target->name, ":", chip->name, NULL));
    }
    return names;
}

char *target_list(const struct settings *settings) {
    g_autoptr(GPtrArray) names = target_names(settings);
    list_add(names, NULL);
    return g_strjoinv(",", (char **)names->pdata);
}

void drop_required_targets(GPtrArray *targets) {
    for (const struct target *const *target = known_targets; *target; target++)
        if ((*target)->is_required) g_ptr_array_remove(targets, (void *)*target);
}

static bool gives_warp_size(const struct target *target, unsigned warp_size) {
    return !warp_size || target->warp_sizes & warp_size;
}

// A build of Heddle that leaves a target out has neither its device library nor its kernels of the algorithms.
static bool is_built(const struct target *target, const struct settings *settings) {
    g_autofree char *library = g_strdup_printf("%s/%s.bc", settings->library_directory, target->name);
    return target->is_required || g_file_test(library, G_FILE_TEST_EXISTS);
}

GPtrArray *choose_targets(const char *list, const char *origin, struct settings *settings) {
    settings->chips = list_new();
    unsigned warp_size = settings->warp_size;
    g_autoptr(GPtrArray) chosen = list_new();
    for (const struct target *const *target = known_targets; *target; target++)
        if ((*target)->is_required ||
            (!list && (*target)->is_default && is_built(*target, settings) && gives_warp_size(*target, warp_size)))
            list_add(chosen, *target);
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        if (!*g_strstrip(*name)) continue;
        const struct target *target = find_target(*name);
        if (!target) refuse_name(*name, origin);
        else if (!is_built(target, settings))
            error_at(NOWHERE,
                     "%s: the Heddle in '%s' was built without the target '%s'; build it again with that in CMake's "
                     "HEDDLE_TARGETS, and for a GPU with libclc-22 installed",
                     origin, settings->library_directory, target->name);
        else if (target->chips) choose_chip(target, *name, origin, settings), list_add_once(chosen, target);
        else if (gives_warp_size(target, warp_size)) list_add_once(chosen, target);
        else error_at(NOWHERE, "%s: the target '%s' cannot give a warp size of %u", origin, target->name, warp_size);
    }
    return error_count() ? NULL : g_steal_pointer(&chosen);
}

bool check_primitives(const struct target *target, LLVMModuleRef module) {
    unsigned errors_before = error_count();
    for (const struct primitive *primitive = primitives; primitive->name; primitive++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, primitive->name);
        if ((function && !LLVMIsDeclaration(function)) || g_strv_contains(target->lowers, primitive->name)) continue;
        if (primitive->flags & PRIMITIVE_IS_OPTIONAL) ir_replace_calls(module, primitive->name, NULL);
        else error_at(NOWHERE, "the target '%s' lacks the device primitive '%s'", target->name, primitive->name);
    }
    return error_count() == errors_before;
}

// The record is weak because the same file may be compiled twice, alike, and both objects linked.
LLVMValueRef add_native_code(struct target_job *job, const char *target, LLVMValueRef *words, unsigned count) {
    g_autofree char *name = g_strdup_printf("hd.%s.%s.%u", target, job->unique, job->codes->len);
    LLVMValueRef code = ir_record(job->device, name, words, count);
    LLVMValueRef reference = LLVMAddGlobal(job->host, LLVMGlobalGetValueType(code), name);
    LLVMSetLinkage(code, LLVMWeakODRLinkage);
    LLVMSetVisibility(code, LLVMHiddenVisibility);
    LLVMSetVisibility(reference, LLVMHiddenVisibility);
    list_add(job->codes, reference);
    return code;
}
