// Makes an entry point a kernel that AMD's runtime can launch.
#pragma once

#include "targets/gpu/entries.h"

// The kernel takes the entry point's name, and calls it. The module must have AMD's layout.
void wrap_in_kernel(LLVMModuleRef module, const struct entry *entry);
