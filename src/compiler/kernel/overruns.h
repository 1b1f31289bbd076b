// Keeps the accesses that overrun a local variable or a constant by a constant offset. LLVM would delete them as
// undefined, and the check device must report them.
#pragma once

#include "ir/ir.h"

// Takes a variable's address, so that it stays in memory. The calls are removed before any target runs.
#define OVERRUN_HOLD "hd.hold"

// Promotes the function's scalar variables and propagates constants, to see which offsets are constant.
void hold_overruns(LLVMValueRef function);
