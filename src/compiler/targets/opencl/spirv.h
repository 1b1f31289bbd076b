#pragma once

#include "targets/gpu/entries.h"

#define SPIRV_TRIPLE "spirv64v1.2-unknown-unknown"

// States the sizes of the work-group, if it is known, and of the sub-group.
void require_sizes(LLVMValueRef function, const struct entry *entry, unsigned lanes, bool has_warps);
// Gives NULL if the back end fails.
GBytes *emit_spirv(LLVMModuleRef module);
