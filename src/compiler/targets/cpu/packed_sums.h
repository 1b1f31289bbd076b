// In scalar code, a loop that keeps several sums of neighbouring elements can keep them as the lanes of one vector,
// with the same bits. LLVM's SLP vectoriser declines, because it weighs the unpacking after the loop like a step inside
// it. On Zen 3, products with the rows of NAS CG's matrices took 5 to 20% less time.
#pragma once

#include "ir/ir.h"

// Comes after all optimisation. Gives whether it packed any; the unpacking is then still to be moved out of the loop.
bool pack_sums(LLVMValueRef function, unsigned register_bytes);
