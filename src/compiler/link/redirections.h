// The ways in which host code can get one definition of a function while a kernel has inlined another.
#pragma once

#include "link/gather.h"

// For the linker's flags. `words` is the command of the link.
void warn_of_redirections(const struct gathering *gathering, GPtrArray *words);

// The names of the functions that kernels reach and that a shared library may export. Comes before the merge.
GPtrArray *interposable_functions(const struct gathering *gathering);
// Makes a shared library warn, when it is loaded, of each of those that its host code gets from elsewhere.
void watch_for_interposition(LLVMModuleRef host, GPtrArray *names);
