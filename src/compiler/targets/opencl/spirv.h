#pragma once

#include "targets/opencl/rewrite.h"

#define SPIRV_TRIPLE "spirv64v1.4-unknown-unknown"

// `threads` is the size of every block, or 0.
void require_sizes(LLVMValueRef entry, unsigned threads, bool has_warps);
// Gives NULL if the back end fails.
GBytes *emit_spirv(LLVMModuleRef module);
