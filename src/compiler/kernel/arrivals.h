// Answers hd_impl_all_arrive, with which the collectives ask whether they can do without finding out who takes part.
#pragma once

#include "kernel/kernel.h"

// Each call becomes true if no thread of a block can get there without all the others, and else false.
void settle_arrivals(LLVMValueRef thread, const struct kernel *kernel);
