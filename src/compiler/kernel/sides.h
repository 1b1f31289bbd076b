// Gives hd_on_host() its value, and removes the code that the other side would run.
#pragma once

#include "ir/ir.h"

enum side { SIDE_HOST, SIDE_DEVICE };

// Folds the calls in one block, and the branches that test them. Leaves unreachable blocks in place.
void fold_side_in_block(LLVMBasicBlockRef block, enum side side);
void fold_side(LLVMModuleRef module, enum side side);
