// A static function whose address is taken has an alias for the link stage, which would keep it even if only dead code
// takes that address. Then what it calls would have to exist, as it need not for cc.
//
// If the optimiser drops such a function, host code can never hold its address, so any unique one serves the kernels.
// That holds only where both sides run the same code: in a file that does not use Heddle's macros.
#pragma once

#include "ir/ir.h"

// Before optimising, points each such alias at a byte of its own. Gives a list for the second, which frees it.
GPtrArray *detach_function_aliases(LLVMModuleRef module);
// Afterwards, points them back at the functions that remain.
void attach_function_aliases(LLVMModuleRef module, GPtrArray *detached);
