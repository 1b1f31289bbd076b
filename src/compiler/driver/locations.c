#include "driver/locations.h"

#include <llvm/Config/llvm-config.h>
#include <stdlib.h>

#include "driver/clang.h"
#include "ir/containers.h"

static const char *find_llvm_program(const char *name, const char *at_build_time) {
    g_autofree char *relative = g_build_filename("bin", name, NULL), *beside = installed_path(relative);
    const char *candidates[] = {beside, at_build_time, name};
    for (size_t k = 0; k < G_N_ELEMENTS(candidates); k++) {
        g_autofree char *found = g_find_program_in_path(candidates[k]);
        if (found) return g_intern_string(found);
    }
    error_at(NOWHERE, "cannot find %s beside hdcc, as '%s' or on PATH", name, at_build_time);
    remedy("install clang and lld of LLVM 22, or link to it as '%s'", beside);
    exit(EXIT_FAILURE);
}

const char *clang_path(void) { return find_llvm_program("clang-22", HEDDLE_CLANG); }
const char *lld_path(void) { return find_llvm_program("ld.lld-22", HEDDLE_LLD); }

// NULL for one that Heddle does not run on.
static const char *architecture_of(const char *triple) {
    if (has_match("^(aarch64|arm64)(-|$)", triple)) return "aarch64";
    return has_match("^(x86_64|amd64)(-|$)", triple) ? "x86_64" : NULL;
}

char *runtime_folder_for(const char *triple) {
    const char *wanted = triple ? architecture_of(triple) : NULL;
    if (!wanted || g_strcmp0(wanted, architecture_of(LLVM_HOST_TRIPLE)) == 0) return installed_path("lib");
    g_autofree char *relative = g_strconcat(wanted, "-linux-gnu/lib", NULL);
    return installed_path(relative);
}
