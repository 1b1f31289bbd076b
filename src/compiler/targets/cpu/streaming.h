// A plain store first reads its cache line from memory. A kernel whose output is larger than the cache need not, and
// BabelStream's loops then took two thirds of the time.
#pragma once

#include "ir/ir.h"

// Whether a kernel's thread part has no loop, and nothing that orders its stores.
bool may_stream(LLVMValueRef thread);

// Takes the entry function of such a kernel, after all optimisation. Stores of whole cache lines to a captured array
// that the kernel does not read get a non-temporal form, for when hd_cpu_scratch.cache_share is no more than their
// elements.
void stream_outputs(LLVMValueRef entry);
