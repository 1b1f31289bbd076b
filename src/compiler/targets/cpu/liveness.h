// Which values a vector needs after a barrier.
#pragma once

#include "ir/ir.h"

// `resumes` are the blocks that follow barriers. Gives the instructions that are live on entry to any of them, in
// order, and adds each to the list that `live` has for each such block.
GPtrArray *find_live_values(LLVMValueRef function, GPtrArray *resumes, GHashTable *live);

// Calls `replacement(builder, context)` before each use of a value outside its own block, and uses the result.
void replace_distant_uses(LLVMValueRef value, LLVMValueRef (*replacement)(LLVMBuilderRef, LLVMValueRef),
                          LLVMValueRef context);
