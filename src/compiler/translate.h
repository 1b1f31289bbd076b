// All that hdcc does to one file between clang's front end and its optimiser.
#pragma once

#include "ir/ir.h"
#include "settings.h"

// Makes `host`, which is clang's raw IR, into ordinary IR that launches its kernels. `*native` gets the optimised code
// that must be linked with it, or NULL. `unique` is as in struct target_job. Gives false on errors.
bool translate(LLVMModuleRef host, const struct settings *settings, const char *unique, LLVMModuleRef *native);
