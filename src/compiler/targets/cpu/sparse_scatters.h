// A scatter takes as long for one lane as for all, and `if (hd_lane() == 0) out[k] = sum` is common.
#pragma once

#include "ir/ir.h"

// Makes plain stores of each scatter whose mask is a constant with few lanes on. Gives whether there was any.
bool split_sparse_scatters(LLVMValueRef function);
