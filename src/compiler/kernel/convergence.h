// Pins down which lanes take part in each warp call, before LLVM's passes can blur the source's loops.
//
// Afterwards the rule needs only the control-flow graph: lanes take part together if they reach a call in the same
// iteration of every natural loop around it. Two kinds of call make that so, and a target removes both.
#pragma once

#include "ir/ir.h"

// In a loop's header. It keeps the header from being copied or merged with another loop's.
#define CONVERGENCE_ANCHOR "hd.anchor"
// Always false. A branch on it leads from each exit back to the latch, so that code before a `break` or `return` stays
// in the natural loop, as it is in the source's.
#define CONVERGENCE_NEVER "hd.never"

// Takes raw IR, whose block names and order show where each source loop ends.
void mark_convergence(LLVMModuleRef module);
// Removes the marks from a function, leaving branches on `false`.
void remove_convergence_marks(LLVMValueRef function);
LLVMValueRef build_never(LLVMBuilderRef builder);
