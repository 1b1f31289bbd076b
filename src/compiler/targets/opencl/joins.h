// Where work-items have parted and each way brings a value that is the same for all who take it, Intel's CPU runtime
// 2026.2 may give a whole vector the first lane's. It also makes such ways of a choice inside a loop.
#pragma once

#include "ir/ir.h"

// Mixes into each of those values a zero that seems to differ between work-items. Takes scalar code.
void show_that_joins_vary(LLVMValueRef function);
