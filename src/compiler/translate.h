// All that hdcc does to one file between clang's front end and its optimiser.
#pragma once

#include "kernel/extract.h"
#include "settings.h"

// Makes `host`, which is clang's raw IR, into ordinary IR that launches its kernels. `*native` gets the optimised code
// that must be linked with it, or NULL. `unique` is as in struct target_job. It is NULL for a file that
// cannot have kernels. Gives false on errors.
bool translate(LLVMModuleRef host, const struct settings *settings, const char *unique, LLVMModuleRef *native);

// Generates the kernels' code, as constants of `host` and in `*native`. Gives a struct target_code for each target, or
// NULL on errors.
GPtrArray *run_targets(LLVMModuleRef host, const struct extraction *extraction, const struct settings *settings,
                       const char *unique, LLVMModuleRef *native);
